/* Profiles to pick from: the files of a folder, or the kinds that a server offers. */
#ifndef PROFTOP_UI_CATALOG_H
#define PROFTOP_UI_CATALOG_H

#include "proftop/base/vec.h"

struct catalog_entry {
    int set; /* entries that were taken together share it, and are next to each other */
    struct str heading, reason; /* of the set; the heading is empty for a file that stands alone */
    bool described;             /* until then, the rest may be empty */
    bool opens;
    struct str kind, duration, total, remark;
};

struct catalog {
    struct str title;
    bool of_server; /* it has no sets then, and its totals are the server's counts of records */
    VEC(struct catalog_entry) entries; /* the newest set first */
    int open, open_base;               /* the entries in view; negative for none */
};

#endif

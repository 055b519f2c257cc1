/* What every report has at hand while it prints. */
#ifndef PROFTOP_REPORT_PRINTER_H
#define PROFTOP_REPORT_PRINTER_H

#include <jansson.h>

#include "proftop/profile/units.h"
#include "proftop/report/report.h"

struct printer {
    const struct workspace *workspace;
    struct engine *engine;
    struct selection *selection;
    const struct profile *profile;
    const struct report_options *options;
    struct buf *out, *notes;
    struct arena arena;
    struct str unit; /* to print values in */
    int64_t total;   /* what percentages are of */
};

bool print_top(struct printer *p, struct error *err);
bool print_tags(struct printer *p, struct error *err);
bool print_list(struct printer *p, struct error *err);

/* Text in pprof's layout. */
struct figure print_value(const struct printer *p, int64_t value);
/* Six cells wide, and without a sign. */
struct figure print_percent(int64_t value, int64_t total);
/* Adds text from the profile, escaped. */
void print_name(const struct printer *p, struct str name);
/* From "File:" to the active filters. */
void print_header(const struct printer *p);

/* JSON. The object has the fields that all reports share; json_finish() prints and frees it. */
json_t *json_start(const struct printer *p);
void json_finish(const struct printer *p, json_t *report);
json_t *json_text(struct str text);

/* CSV. Each cell ends in a comma, which csv_end_row() turns into the end of the line. */
void csv_text(const struct printer *p, struct str text);
void csv_integer(const struct printer *p, int64_t value);
void csv_end_row(const struct printer *p);

#endif

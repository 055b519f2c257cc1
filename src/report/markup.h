/* Text from a profile inside SVG and DOT, where it must stay text; and the drawings' colours. */
#ifndef PROFTOP_REPORT_MARKUP_H
#define PROFTOP_REPORT_MARKUP_H

#include "proftop/base/buf.h"
#include "proftop/profile/units.h"

/* For the content of an element or a quoted attribute. */
void markup_add_xml(struct buf *out, struct str text);

enum dot_place {
    DOT_LABEL,
    DOT_TOOLTIP, /* Graphviz takes backslashes out of these twice */
};

/* For the inside of a quoted string. Text past `width` cells gives way to an ellipsis. */
void markup_add_dot(struct buf *out, struct str text, int width, enum dot_place place);

/* "#rrggbb", a `share` from 0 to 1 of the way between two colours given as 0xrrggbb. */
struct figure markup_blend(uint32_t from, uint32_t to, double share);

#endif

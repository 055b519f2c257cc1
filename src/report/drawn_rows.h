/* Which rows a drawing of the call graph shows when it has no room for all. */
#ifndef PROFTOP_REPORT_DRAWN_ROWS_H
#define PROFTOP_REPORT_DRAWN_ROWS_H

#include "printer.h"

/* Keeps at most `limit` rows, in no order. It prefers those where weight starts, ends, divides or
 * joins to those that only pass it on. */
void drawn_rows_choose(const struct printer *p, top_rows *rows, size_t limit);

#endif

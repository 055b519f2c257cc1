/* Names what a file is when it is not a profile, or what happened to it on its way here. */
#ifndef PROFTOP_FORMATS_DIAGNOSE_H
#define PROFTOP_FORMATS_DIAGNOSE_H

#include "proftop/base/error.h"

/* Fills `err` for data that no reader accepts. Always false. */
bool diagnose_unknown(struct str head, struct error *err);
/* Replaces `err` if the start of an unreadable file shows that a terminal rewrote it. */
void diagnose_line_ends(struct str head, struct error *err);

#endif

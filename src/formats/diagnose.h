/* Names what a file is when it is not a profile, or what happened to it on its way here. */
#ifndef PROFTOP_FORMATS_DIAGNOSE_H
#define PROFTOP_FORMATS_DIAGNOSE_H

#include "proftop/base/error.h"

/* True if the data is text, but for a stray byte, and has no other format's signature. */
bool diagnose_is_text(struct str head);
/* True for what a /metrics endpoint gives, which could pass for folded stacks. */
bool diagnose_is_metrics(struct str head);
/* Fills `err` for data that no reader accepts. Always false. */
bool diagnose_unknown(struct str head, struct error *err);
/* Replaces `err` if the start of an unreadable file shows that a terminal rewrote it. */
void diagnose_line_ends(struct str head, struct error *err);

#endif

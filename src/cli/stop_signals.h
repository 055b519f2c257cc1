/* Turns Ctrl-C, SIGTERM and a hang-up into bytes on a pipe, so that work can end in good order. */
#ifndef PROFTOP_CLI_STOP_SIGNALS_H
#define PROFTOP_CLI_STOP_SIGNALS_H

#include "proftop/base/common.h"

/* Returns the pipe's reading end, or -1. Signals that come together give one byte. A hang-up that
 * is ignored, as under nohup, stays so. A closed pipe becomes a failed write. */
int stop_signals_catch(void);
/* Puts the handlers back. True if a signal other than Ctrl-C came. */
bool stop_signals_restore(void);

#endif

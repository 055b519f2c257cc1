/* Runs the user's editor on the terminal, which curses must have given up. */
#ifndef PROFTOP_TERM_EDITOR_H
#define PROFTOP_TERM_EDITOR_H

#include "proftop/base/error.h"

bool editor_run(int tty_fd, const char *path, int64_t line, struct error *err);

#endif

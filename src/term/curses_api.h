/* The wide-character API of ncurses. */
#ifndef PROFTOP_TERM_CURSES_API_H
#define PROFTOP_TERM_CURSES_API_H

#ifndef NCURSES_WIDECHAR
#define NCURSES_WIDECHAR 1
#endif
#include <curses.h>

#endif

/* Turns what the terminal sends into keys and mouse events. */
#ifndef PROFTOP_TERM_INPUT_H
#define PROFTOP_TERM_INPUT_H

#include "proftop/ui/ui.h"

/* Teaches curses the common forms of keys that terminfo leaves out. */
void input_init(void);
/* Gives one waiting event to the explorer. False if there was none. */
bool input_deliver(struct ui *ui);

#endif

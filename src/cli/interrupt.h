/* Lets Ctrl-C end a fetch tidily, before the screen is open. */
#ifndef PROFTOP_CLI_INTERRUPT_H
#define PROFTOP_CLI_INTERRUPT_H

#include "proftop/base/common.h"

/* Returns an eventfd. With `catching`, Ctrl-C raises it and does not end the process. */
int interrupt_begin(bool catching);
bool interrupt_came(void);
/* Closes it. If Ctrl-C came, this says so and ends the process by that signal, as shells expect. */
void interrupt_end(void);

#endif

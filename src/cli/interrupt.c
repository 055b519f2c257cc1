#include "interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <unistd.h>

static int cancel_fd = -1;
static atomic_bool came;
static struct sigaction usual;

static void on_interrupt(int signal_number)
{
    (void)signal_number;
    came = true;
    (void)eventfd_write(cancel_fd, 1);
}

int interrupt_begin(bool catching)
{
    /* A second Ctrl-C does not wait. */
    struct sigaction action = {.sa_handler = on_interrupt,
                               .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    cancel_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    sigaction(SIGINT, NULL, &usual);
    if (catching && usual.sa_handler == SIG_DFL)
        sigaction(SIGINT, &action, NULL);
    return cancel_fd;
}

bool interrupt_came(void)
{
    return came;
}

void interrupt_end(void)
{
    sigaction(SIGINT, &usual, NULL);
    close(cancel_fd);
    if (!came)
        return;
    fputs("proftop: the fetch was cancelled\n", stderr);
    raise(SIGINT);
}

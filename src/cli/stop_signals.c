#include "stop_signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
static struct sigaction before[COUNT_OF(numbers)];
static int ends[2] = {-1, -1};

static void on_signal(int number)
{
    int saved = errno;
    char byte = (char)number;
    (void)!write(ends[1], &byte, 1);
    errno = saved;
}

int stop_signals_catch(void)
{
    (void)!pipe2(ends, O_CLOEXEC | O_NONBLOCK);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        int number = numbers[i];
        sigaction(number, NULL, &before[i]);
        bool ignored = number == SIGPIPE || number == SIGXFSZ ||
                       (number == SIGHUP && before[i].sa_handler == SIG_IGN);
        struct sigaction action = {.sa_handler = ignored ? SIG_IGN : on_signal,
                                   .sa_flags = SA_RESTART};
        sigaction(number, &action, NULL);
    }
    return ends[0];
}

bool stop_signals_restore(void)
{
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaction(numbers[i], &before[i], NULL);
    bool ended = false;
    for (char byte; read(ends[0], &byte, 1) == 1;)
        ended |= byte != SIGINT;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        close(ends[i]);
        ends[i] = -1;
    }
    return ended;
}

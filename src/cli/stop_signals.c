#include "stop_signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "proftop/base/clock.h"

enum {
    /* One request often comes twice: timeout(1) signals its child and then the group, and a hang-up
     * comes from the shell and from the kernel. */
    ECHO_MS = 500
};

static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
static struct sigaction before[COUNT_OF(numbers)];
static int ends[2] = {-1, -1};
static _Atomic int64_t deaf_until_ms;
static atomic_bool ended;

static void on_signal(int number)
{
    int saved = errno;
    int64_t now_ms = clock_monotonic_ms();
    int64_t until_ms = deaf_until_ms;
    if (number != SIGINT)
        ended = true;
    if (now_ms >= until_ms &&
        atomic_compare_exchange_strong(&deaf_until_ms, &until_ms, now_ms + ECHO_MS))
        (void)!write(ends[1], "", 1);
    errno = saved;
}

int stop_signals_catch(void)
{
    (void)!pipe2(ends, O_CLOEXEC | O_NONBLOCK);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        int number = numbers[i];
        sigaction(number, NULL, &before[i]);
        bool ignored = number == SIGPIPE || (number == SIGHUP && before[i].sa_handler == SIG_IGN);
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
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        close(ends[i]);
        ends[i] = -1;
    }
    return ended;
}

#include "editor.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *editor_command(void)
{
    const char *command = getenv("VISUAL");
    if (!command || !command[0])
        command = getenv("EDITOR");
    return command && command[0] ? command : "vi";
}

/* The error number, or 0. */
static int spawn_and_wait(int tty_fd, char *const *argv, int *status)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigset_t from_keyboard;
    sigemptyset(&none);
    sigemptyset(&from_keyboard);
    sigaddset(&from_keyboard, SIGINT);
    sigaddset(&from_keyboard, SIGQUIT);
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, tty_fd, STDIN_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &from_keyboard);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    /* While the editor runs, the keyboard's signals are meant for it. */
    static const int signals[] = {SIGINT, SIGQUIT, SIGTSTP};
    struct sigaction saved[COUNT_OF(signals)];
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i],
                  &(struct sigaction){.sa_handler = signals[i] == SIGTSTP ? SIG_DFL : SIG_IGN},
                  &saved[i]);
    pid_t child;
    int failure = posix_spawn(&child, "/bin/sh", &files, &attributes, argv, environ);
    while (!failure && waitpid(child, status, 0) < 0)
        failure = errno == EINTR ? 0 : errno;
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &saved[i], NULL);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

bool editor_run(int tty_fd, const char *path, int64_t line, struct error *err)
{
    struct buf script = {0};
    struct buf position = {0};
    struct buf file = {0};
    /* The path comes from a profile, so it is an argument, and never looks like an option. */
    buf_printf(&script, "%s \"$@\"", editor_command());
    buf_printf(&position, "+%" PRId64, line);
    buf_printf(&file, "%s%s", path[0] == '/' || path[0] == '.' ? "" : "./", path);
    const char *argv[] = {"sh", "-c", buf_cstr(&script), "sh", buf_cstr(&position), buf_cstr(&file),
                          NULL};
    int status = 0;
    int failure = spawn_and_wait(tty_fd, (char *const *)argv, &status);
    buf_release(&script);
    buf_release(&position);
    buf_release(&file);
    if (!failure && status == 0)
        return true;
    error_set(err, "%s %s", editor_command(),
              failure ? strerror(failure) : "failed, or was not found");
    return error_hint(err, "set EDITOR to an editor that takes +LINE FILE");
}

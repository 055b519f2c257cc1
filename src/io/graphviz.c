#include "proftop/io/graphviz.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "proftop/base/clock.h"
#include "proftop/io/file.h"

enum {
    DOT_POLL_MS = 10,
    STREAM_COUNT = 3,
};

static bool start_dot(FILE *const streams[STREAM_COUNT], pid_t *pid, struct error *err)
{
    char name[] = "dot";
    char form[] = "-Tsvg";
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int fd = 0; fd < STREAM_COUNT; fd++)
        posix_spawn_file_actions_adddup2(&actions, fileno(streams[fd]), fd);
    int failure = posix_spawnp(pid, name, &actions, NULL, (char *[]){name, form, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (!failure)
        return true;
    error_set(err, "Graphviz's dot %s",
              failure == ENOENT ? "is not installed, or not in PATH" : "cannot be run");
    return error_hint(err, "install the package graphviz; -flame -format=svg and -dot need none");
}

static bool wait_for_dot(pid_t pid, int64_t limit_ms, int *status, struct error *err)
{
    for (int64_t start = clock_monotonic_ms(); clock_monotonic_ms() - start < limit_ms;) {
        if (waitpid(pid, status, WNOHANG) != 0)
            return true;
        poll(NULL, 0, DOT_POLL_MS);
    }
    kill(pid, SIGKILL);
    waitpid(pid, status, 0);
    error_set(err, "Graphviz's dot did not finish in %g seconds", (double)limit_ms / 1000);
    return error_hint(err, "draw less with -nodecount, or run dot yourself on the output of -dot");
}

static void read_back(FILE *file, struct buf *out)
{
    char chunk[BUFSIZ];
    ssize_t got;
    for (off_t at = 0; (got = pread(fileno(file), chunk, sizeof chunk, at)) > 0; at += got)
        buf_add(out, (struct str){chunk, (size_t)got});
}

static bool fail_dot(FILE *messages, struct error *err)
{
    struct buf text = {0};
    struct str first;
    struct str rest;
    read_back(messages, &text);
    str_cut(str_trim(buf_str(&text)), '\n', &first, &rest);
    error_set(err, "Graphviz's dot failed%s%.*s", first.len ? ": " : "", STR_ARG(first));
    buf_release(&text);
    return error_hint(err, "run it yourself on the output of -dot, or use -flame -format=svg");
}

/* Files, not pipes, so that neither side can block on the other. */
static bool run_dot(struct str dot, int64_t limit_ms, FILE *const streams[STREAM_COUNT],
                    struct buf *out, struct error *err)
{
    pid_t pid;
    int status = 0;
    int input = fileno(streams[STDIN_FILENO]);
    if (!file_write_fd(input, dot, err))
        return error_hint(err, "free some space in /tmp");
    lseek(input, 0, SEEK_SET);
    if (!start_dot(streams, &pid, err) || !wait_for_dot(pid, limit_ms, &status, err))
        return false;
    size_t before = out->len;
    read_back(streams[STDOUT_FILENO], out);
    return (status == 0 && out->len > before) || fail_dot(streams[STDERR_FILENO], err);
}

bool graphviz_draw(struct str dot, int64_t limit_ms, struct buf *out, struct error *err)
{
    FILE *streams[STREAM_COUNT];
    size_t opened = 0;
    while (opened < STREAM_COUNT && (streams[opened] = tmpfile()) != NULL)
        opened++;
    bool ok = opened == STREAM_COUNT
                  ? run_dot(dot, limit_ms, streams, out, err)
                  : error_set(err, "no temporary file can be made: %s", strerror(errno)) ||
                        error_hint(err, "pipe the output of -dot to dot -Tsvg");
    while (opened)
        fclose(streams[--opened]);
    return ok || error_what(err, "cannot draw the call graph");
}

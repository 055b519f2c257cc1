#include "proftop/io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "proftop/base/hash.h"
#include "proftop/base/vec.h"

static bool fail_errno(struct error *err)
{
    return error_set(err, "%s", strerror(errno));
}

static bool read_all(int fd, size_t size, struct buf *out, struct error *err)
{
    vec_reserve(out, size);
    while (size) {
        ssize_t got = read(fd, out->at + out->len, size);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return fail_errno(err);
        out->len += (size_t)MAX(got, 0);
        size -= (size_t)MAX(got, 0);
    }
    return true;
}

bool file_read(const char *path, size_t limit, struct buf *out, struct error *err)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_errno(err);
    if (!S_ISREG(status.st_mode))
        return error_set(err, "not a regular file");
    if ((uint64_t)status.st_size > limit)
        return error_set(err, "larger than %zu MB", limit >> 20);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return fail_errno(err);
    bool ok = read_all(fd, (size_t)status.st_size, out, err);
    close(fd);
    return ok;
}

bool file_write_fd(int fd, struct str bytes, struct error *err)
{
    while (bytes.len) {
        ssize_t put = write(fd, bytes.ptr, bytes.len);
        if (put >= 0)
            bytes = str_tail(bytes, (size_t)put);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return fail_errno(err);
    }
    return true;
}

static bool write_and_close(int fd, struct str bytes, struct error *err)
{
    if (fd < 0)
        return fail_errno(err);
    bool ok = file_write_fd(fd, bytes, err);
    return close(fd) == 0 ? ok : fail_errno(err);
}

static bool replace(const char *path, mode_t mode, struct str bytes, struct error *err)
{
    struct buf draft = {0};
    buf_printf(&draft, "%s.XXXXXX", path);
    buf_cstr(&draft);
    int fd = mkostemp(draft.at, O_CLOEXEC);
    if (fd >= 0)
        (void)fchmod(fd, mode);
    bool ok = write_and_close(fd, bytes, err) && (rename(draft.at, path) == 0 || fail_errno(err));
    if (!ok && fd >= 0)
        unlink(draft.at);
    buf_release(&draft);
    return ok;
}

static bool is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool file_write(const char *path, struct str bytes, struct error *err)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        return replace(path, 0666 & ~mask, bytes, err);
    }
    /* Replacing /dev/stdout would wipe the file that the shell is appending to. */
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        struct stat open_file;
        if (fstat(fd, &open_file) == 0 && is_same(&status, &open_file))
            return file_write_fd(fd, bytes, err);
    }
    if (!S_ISREG(status.st_mode))
        return write_and_close(open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY), bytes, err);
    /* Through a symbolic link, the file is replaced and the link stays. */
    char *target = realpath(path, NULL);
    bool ok = target && access(target, W_OK) == 0
                  ? replace(target, status.st_mode & 0777, bytes, err)
                  : fail_errno(err);
    free(target);
    return ok;
}

bool file_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && is_same(&first, &second);
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

uint64_t file_stamp(const char *path)
{
    struct stat about = {0};
    (void)stat(path, &about);
    uint64_t facts[] = {about.st_ino, (uint64_t)about.st_size, (uint64_t)about.st_mtim.tv_sec,
                        (uint64_t)about.st_mtim.tv_nsec};
    return hash_bytes(facts, sizeof facts);
}

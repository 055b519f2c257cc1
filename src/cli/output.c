#include "output.h"

#include <unistd.h>

#include "proftop/collect/sets.h"
#include "proftop/io/file.h"
#include "proftop/io/new_file.h"

bool write_standard_output(struct str bytes, struct error *err)
{
    return file_write_fd(STDOUT_FILENO, bytes, err) ||
           error_what(err, "cannot write to standard output");
}

static bool check_apart(const char *path, const char *input, const char *what, struct error *err)
{
    return !input || !file_same(path, strcmp(input, "-") == 0 ? "/dev/stdin" : input) ||
           error_set(err, "it is %s", what);
}

static bool check_not_an_input(const struct workspace *w, const char *path, struct error *err)
{
    bool ok = check_apart(path, w->base_source, "the base profile", err) &&
              check_apart(path, w->binary, "the executable", err);
    for (size_t i = 0; ok && i < w->other_inputs.len; i++)
        if (file_same(path, w->other_inputs.at[i].path.ptr))
            ok = error_set(err, "it is the file of -%s", w->other_inputs.at[i].flag);
    for (size_t i = 0; ok && i < w->source_count; i++)
        ok = check_apart(path, w->sources[i], "one of the profiles being read", err);
    for (size_t i = 0; ok && i < w->saved.len; i++)
        ok = check_apart(path, w->saved.at[i].ptr, "the copy of what was fetched", err);
    for (size_t i = 0; ok && i < GC_BASIS_COUNT; i++)
        ok = check_apart(path, w->gc.heap_names[i], "the heap profile of the GC estimate", err) &&
             check_apart(path, w->gc.base_heap_names[i], "the base's heap profile", err);
    return ok;
}

struct filling {
    struct new_file file;
    struct error *err;
    bool failed;
};

static bool fill(void *context, struct str piece)
{
    struct filling *f = context;
    f->failed = !file_write_fd(f->file.fd, piece, f->err);
    return !f->failed;
}

static enum report_outcome fail_write(const char *path, struct error *err)
{
    error_hint(err, "choose another file");
    error_what(err, "cannot write %s", path);
    return REPORT_ERROR;
}

enum report_outcome output_write_file(const struct workspace *w, const char *path,
                                      struct file_content content, struct error *err)
{
    struct filling f = {.err = err};
    if (!check_not_an_input(w, path, err) ||
        (sets_is_folder(path) && !error_set(err, "it is a folder")))
        return fail_write(path, err);
    if (content.only_check)
        return REPORT_DONE;
    if (!new_file_open(&f.file, path, err))
        return fail_write(path, err);
    enum report_outcome outcome = REPORT_DONE;
    if (content.report)
        outcome =
            report_send(w, content.report, (struct report_sink){fill, &f}, content.notes, err);
    else
        fill(&f, content.text);
    if (outcome == REPORT_ERROR || f.failed)
        new_file_abandon(&f.file);
    else
        f.failed = !new_file_finish(&f.file, err);
    return f.failed ? fail_write(path, err) : outcome;
}

#include "output.h"

#include <unistd.h>

#include "proftop/io/file.h"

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

bool output_write_file(const struct workspace *w, const char *path, struct str bytes,
                       struct error *err)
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
    if (ok && file_write(path, bytes, err))
        return true;
    error_hint(err, "choose another file");
    return error_what(err, "cannot write %s", path);
}

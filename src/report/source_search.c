#include "source_search.h"

#include "proftop/base/path.h"

enum {
    FILE_MAX_BYTES = 16 << 20,
    PARENTS_SEARCHED = 12,
    LONGEST_TAIL = 16, /* in elements */
};

struct search {
    read_file_fn *read;
    struct source_file *file;
    struct arena arena;
    str_vec dirs;  /* those that were named, each followed by its parents */
    str_vec paths; /* to try next */
};

static void list_dirs(struct search *s, struct str search_path)
{
    for (struct str entry; str_next(&search_path, ':', &entry);) {
        struct buf dir = {0};
        path_expand_home(&dir, entry);
        for (int up = 0; entry.len && up <= PARENTS_SEARCHED; up++) {
            vec_push(&s->dirs, arena_str(&s->arena, buf_str(&dir)));
            buf_puts(&dir, "/..");
        }
        buf_release(&dir);
    }
}

static void add_in_each_dir(struct search *s, struct str name)
{
    for (size_t i = 0; i < s->dirs.len; i++)
        vec_push(&s->paths,
                 arena_printf(&s->arena, "%.*s/%.*s", STR_ARG(s->dirs.at[i]), STR_ARG(name)));
}

/* Reads the first of the paths that is a file, and empties the list. */
static bool try_paths(struct search *s)
{
    struct error ignored;
    bool found = false;
    for (size_t i = 0; !found && i < s->paths.len; i++) {
        s->file->text.len = 0;
        found = s->read(s->paths.at[i].ptr, FILE_MAX_BYTES, &s->file->text, &ignored);
        if (found)
            buf_add(&s->file->path, s->paths.at[i]);
    }
    s->paths.len = 0;
    return found;
}

/* pprof's search: an absolute path as it is, a relative one in each directory and its parents. */
static bool search_like_pprof(struct search *s, struct str name)
{
    if (str_starts(name, "/"))
        vec_push(&s->paths, arena_str(&s->arena, name));
    else
        add_in_each_dir(s, name);
    return try_paths(s);
}

static bool search_go_modules(struct search *s, struct str name)
{
    for (size_t i = 0; i < s->dirs.len; i++)
        go_paths_in_module(&s->paths, s->read, s->dirs.at[i], name, &s->arena);
    go_paths_in_cache(&s->paths, name, &s->arena);
    return try_paths(s);
}

static bool search_goroot(struct search *s, struct str name)
{
    if (str_ends(name, ".go") || str_ends(name, ".s"))
        go_paths_in_goroot(&s->paths, name, &s->arena);
    return try_paths(s);
}

/* A checkout lacks the build machine's prefix, or the module's. The longest tail of the name that
 * exists there is the best guess. */
static bool search_by_tail(struct search *s, struct str name)
{
    size_t elements = 0;
    for (size_t i = 0; i < name.len; i++)
        elements += name.ptr[i] == '/';
    for (struct str dropped; str_cut(name, '/', &dropped, &name);)
        if (elements-- <= LONGEST_TAIL)
            add_in_each_dir(s, name);
    return try_paths(s);
}

bool source_search(read_file_fn *read, struct str name, struct str search_path,
                   struct source_file *file)
{
    struct search s = {.read = read, .file = file};
    list_dirs(&s, search_path.len ? search_path : STR("."));
    bool absolute = str_starts(name, "/");
    bool exact = search_like_pprof(&s, name) || search_go_modules(&s, name) ||
                 (!absolute && search_goroot(&s, name));
    file->guessed = !exact && ((absolute && search_goroot(&s, name)) || search_by_tail(&s, name));
    vec_release(&s.dirs);
    vec_release(&s.paths);
    arena_release(&s.arena);
    return exact || file->guessed;
}

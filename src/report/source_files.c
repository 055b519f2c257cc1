#include "proftop/report/source_files.h"

enum {
    REMEMBERED = 16,
    FILE_MAX_BYTES = 16 << 20,
    PARENTS_SEARCHED = 12,
};

struct entry {
    struct buf key; /* the name, a NUL and the search path */
    struct source_file file;
};

struct source_files {
    read_file_fn *read;
    struct entry entries[REMEMBERED];
    size_t next;
};

struct source_files *source_files_new(read_file_fn *read)
{
    struct source_files *s = mem_alloc(1, sizeof *s);
    s->read = read;
    return s;
}

static void entry_release(struct entry *entry)
{
    buf_release(&entry->key);
    buf_release(&entry->file.path);
    buf_release(&entry->file.text);
    vec_release(&entry->file.lines);
}

void source_files_forget(struct source_files *s)
{
    for (size_t i = 0; i < REMEMBERED; i++)
        entry_release(&s->entries[i]);
}

void source_files_free(struct source_files *s)
{
    if (s)
        source_files_forget(s);
    free(s);
}

static bool try_path(const struct source_files *s, struct str dir, int levels_up, struct str name,
                     struct source_file *file)
{
    struct error ignored;
    buf_add(&file->path, dir);
    for (int i = 0; i < levels_up; i++)
        buf_puts(&file->path, "/..");
    buf_repeat(&file->path, '/', dir.len > 0);
    buf_add(&file->path, name);
    if (s->read(buf_cstr(&file->path), FILE_MAX_BYTES, &file->text, &ignored))
        return true;
    file->path.len = file->text.len = 0;
    return false;
}

/* pprof's search: an absolute path as it is, a relative one in each directory and its parents. */
static bool search_like_pprof(const struct source_files *s, struct str name, struct str dirs,
                              struct source_file *file)
{
    if (str_starts(name, "/"))
        return try_path(s, STR(""), 0, name, file);
    for (struct str dir; str_next(&dirs, ':', &dir);)
        for (int up = 0; dir.len && up <= PARENTS_SEARCHED; up++)
            if (try_path(s, dir, up, name, file))
                return true;
    return false;
}

/* A directory that the user named is a checkout, which lacks the build machine's prefix or the
 * module's. The longest tail of the name that exists there is the best guess. */
static bool search_by_tail(const struct source_files *s, struct str name, struct str search_path,
                           struct source_file *file)
{
    for (struct str dropped; str_cut(name, '/', &dropped, &name);) {
        struct str dirs = search_path;
        for (struct str dir; str_next(&dirs, ':', &dir);)
            if (dir.len && try_path(s, dir, 0, name, file))
                return true;
    }
    return false;
}

static void load(const struct source_files *s, struct str name, struct str search_path,
                 struct source_file *file)
{
    if (name.len == 0 || memchr(name.ptr, '\0', name.len))
        return;
    file->guessed = !search_like_pprof(s, name, search_path.len ? search_path : STR("."), file);
    if (file->guessed && !search_by_tail(s, name, search_path, file))
        return;
    struct str rest = buf_str(&file->text);
    for (struct str line; str_next(&rest, '\n', &line);) {
        line.len -= str_ends(line, "\r");
        vec_push(&file->lines, line);
    }
}

const struct source_file *source_files_find(struct source_files *s, struct str name,
                                            struct str search_path)
{
    struct buf key = {0};
    buf_add(&key, name);
    buf_putc(&key, '\0');
    buf_add(&key, search_path);
    for (size_t i = 0; i < REMEMBERED; i++) {
        if (str_equal(buf_str(&s->entries[i].key), buf_str(&key))) {
            buf_release(&key);
            return &s->entries[i].file;
        }
    }
    struct entry *entry = &s->entries[s->next++ % REMEMBERED];
    entry_release(entry);
    entry->key = key;
    load(s, name, search_path, &entry->file);
    return &entry->file;
}

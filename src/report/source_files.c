#include "proftop/report/source_files.h"

#include <limits.h>

#include "source_search.h"

enum {
    REMEMBERED = 16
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

static void load(const struct source_files *s, struct str name, struct str search_path,
                 struct source_file *file)
{
    if (name.len == 0 || name.len >= PATH_MAX || memchr(name.ptr, '\0', name.len) ||
        !source_search(s->read, name, search_path, file))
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

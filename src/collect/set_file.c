/* What one file of a set holds. */
#include "proftop/collect/sets.h"
#include "proftop/profile/columns.h"

static struct str kind_of(const struct profile *p, struct str default_type)
{
    if (column_find(p, STR("inuse_space")) != ID_NONE)
        return str_starts(default_type, "alloc_") ? STR("allocs") : STR("heap");
    return str_is(default_type, "delay") ? STR("contention") : default_type;
}

static void describe(struct set_file *file, const struct profile *p, struct arena *arena)
{
    uint32_t column = 0;
    struct error ignored;
    column_resolve(p, STR(""), &column, &ignored);
    file->state = SET_FILE_WHOLE;
    file->duration_ns = p->info.duration_ns;
    file->total = p->columns.at[column].total;
    file->type = arena_str(arena, column_type(p, column));
    file->unit = arena_str(arena, column_unit(p, column));
    if (file->kind.len == 0)
        file->kind = kind_of(p, file->type);
}

/* Every reader says so with this word. A file shorter than any signature is cut short too. */
static bool ends_early(const struct set_file *file, const struct error *err)
{
    return file->size < 4 || strstr(err->cause, "truncated");
}

void set_file_read(struct set_list *list, struct set_file *file)
{
    if (file->state != SET_FILE_UNREAD)
        return;
    struct buf notes = {0};
    struct error err;
    struct profile *p = load_files(&file->path, 1, &(struct load_options){.notes = &notes}, &err);
    if (p) {
        describe(file, p, &list->arena);
    } else {
        file->state = ends_early(file, &err) ? SET_FILE_PARTIAL : SET_FILE_UNREADABLE;
        file->problem = arena_str(&list->arena, str_of(err.cause));
    }
    profile_free(p);
    buf_release(&notes);
}

const char *set_file_state_name(enum set_file_state state)
{
    static const char *const names[] = {"", "ok", "empty", "half-written", "unreadable", "trace"};
    return names[state];
}

struct set_file *set_find(const struct set *set, const char *kind)
{
    for (size_t i = 0; i < set->file_count; i++)
        if (str_is(set->files[i].kind, kind))
            return &set->files[i];
    return NULL;
}

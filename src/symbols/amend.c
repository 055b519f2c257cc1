#include "amend.h"

#include "proftop/symbols/symbols.h"

bool location_is_bare(const struct profile *p, const struct location *location)
{
    for (uint32_t i = 0; i < location->frame_count; i++) {
        const struct function *f =
            &p->functions.at[p->frames.at[location->first_frame + i].function];
        if (f->name || f->system_name)
            return false;
    }
    return location->address != 0;
}

bool symbols_are_missing(const struct profile *p)
{
    for (size_t i = 0; i < p->locations.len; i++)
        if (location_is_bare(p, &p->locations.at[i]))
            return true;
    return false;
}

bool mapping_is_file(const struct profile *p, const struct mapping *mapping)
{
    static const char *const others[] = {"[",       "//anon",     "/anon_hugepage", "/dev/",
                                         "/memfd:", "linux-vdso", "http://",        "https://"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (str_starts(profile_string(p, mapping->file), others[i]))
            return false;
    return true;
}

static uint32_t function_for(struct amend *a, const struct found_frame *frame)
{
    struct profile *p = a->p;
    uint32_t symbol = intern_add(&p->strings, frame->symbol);
    uint32_t file = intern_add(&p->strings, frame->file);
    const uint64_t key[] = {pair_key(symbol, file), (uint64_t)frame->start_line};
    uint32_t known = intern_add(&a->functions, INTERN_KEY(key));
    if (known == a->function_ids.len) {
        vec_push(&a->function_ids, (uint32_t)p->functions.len);
        vec_push(&p->functions, (struct function){symbol, symbol, file, frame->start_line});
    }
    return a->function_ids.at[known];
}

void amend_location(struct amend *a, uint32_t location, const struct found_frame *frames,
                    size_t count)
{
    struct profile *p = a->p;
    struct location *l = &p->locations.at[location];
    l->first_frame = (uint32_t)p->frames.len;
    l->frame_count = (uint32_t)count;
    l->is_folded = false;
    for (size_t i = 0; i < count; i++) {
        struct frame frame = {function_for(a, &frames[i]), frames[i].line, frames[i].column};
        vec_push(&p->frames, frame);
        if (l->mapping == ID_NONE)
            continue;
        struct mapping *m = &p->mappings.at[l->mapping];
        m->has_functions = true;
        m->has_filenames |= frames[i].file.len > 0;
        m->has_line_numbers |= frame.line > 0;
        m->has_inline_frames |= frame.line > 0;
    }
}

static void compact_frames(struct profile *p)
{
    struct frame *before = p->frames.at;
    p->frames.at = NULL;
    p->frames.len = p->frames.cap = 0;
    for (size_t i = 0; i < p->locations.len; i++) {
        struct location *l = &p->locations.at[i];
        const struct frame *frames = before + l->first_frame;
        l->first_frame = (uint32_t)p->frames.len;
        vec_append(&p->frames, frames, l->frame_count);
    }
    free(before);
}

void amend_finish(struct amend *a)
{
    if (a->function_ids.len)
        compact_frames(a->p);
    intern_release(&a->functions);
    vec_release(&a->function_ids);
}

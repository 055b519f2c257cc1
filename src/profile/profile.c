#include "proftop/profile/profile.h"

#include "proftop/base/path.h"

void profile_free(struct profile *p)
{
    if (!p)
        return;
    intern_release(&p->strings);
    vec_release(&p->comments);
    vec_release(&p->mappings);
    vec_release(&p->functions);
    vec_release(&p->frames);
    vec_release(&p->locations);
    vec_release(&p->keys);
    vec_release(&p->labels);
    prefix_lists_release(&p->stacks);
    lists_release(&p->label_sets);
    vec_release(&p->sample_stacks);
    vec_release(&p->sample_label_sets);
    for (size_t i = 0; i < p->columns.len; i++)
        vec_release(&p->columns.at[i].values);
    vec_release(&p->columns);
    free(p);
}

struct ids profile_stack(const struct profile *p, uint32_t stack, id_vec *room)
{
    prefix_lists_get(&p->stacks, stack, room);
    for (size_t i = 0, j = room->len; i + 1 < j; i++, j--) {
        uint32_t location = room->at[i];
        room->at[i] = room->at[j - 1];
        room->at[j - 1] = location;
    }
    return (struct ids){room->at, room->len};
}

struct str profile_binary(const struct profile *p, const struct location *location)
{
    if (location->mapping == ID_NONE)
        return STR("");
    return profile_string(p, p->mappings.at[location->mapping].file);
}

struct str profile_program(const struct profile *p)
{
    return p->mappings.len ? path_base(profile_string(p, p->mappings.at[0].file)) : STR("");
}

bool profile_is_from_go(const struct profile *p)
{
    for (const struct function *f = p->functions.at; f && f < p->functions.at + p->functions.len;
         f++) {
        struct str name = profile_string(p, f->name);
        if (str_ends(profile_string(p, f->file), ".go") || str_starts(name, "runtime.") ||
            str_starts(name, "main."))
            return true;
    }
    return false;
}

uint32_t profile_find_key(const struct profile *p, struct str name)
{
    uint32_t wanted = intern_find(&p->strings, name);
    for (uint32_t key = 0; key < p->keys.len; key++)
        if (p->keys.at[key].name == wanted)
            return key;
    return ID_NONE;
}

struct str profile_key_name(const struct profile *p, uint32_t key)
{
    return profile_string(p, p->keys.at[key].name);
}

struct str profile_label_unit(const struct profile *p, const struct label *label)
{
    uint32_t unit = label->unit ? label->unit : p->keys.at[label->key].unit;
    if (unit)
        return profile_string(p, unit);
    struct str key = profile_key_name(p, label->key);
    return str_is(key, "request") || str_is(key, "alignment") ? STR("bytes") : key;
}

void profile_describe_keys(const struct profile *p, struct buf *out)
{
    enum {
        MOST_LISTED = 12
    };
    for (uint32_t i = 0; i < MIN(p->keys.len, MOST_LISTED); i++)
        buf_printf(out, "%s%.*s", i ? ", " : "", STR_ARG(profile_key_name(p, i)));
    buf_puts(out, p->keys.len > MOST_LISTED ? ", ..." : "");
}

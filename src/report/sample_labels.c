#include "sample_labels.h"

#include <inttypes.h>

#include "proftop/profile/subtract.h"
#include "proftop/profile/units.h"

enum {
    TRACES_KEY_WIDTH = 10
};

/* Go pads by characters, not by bytes or cells. */
static int character_count(struct str text)
{
    int count = 0;
    for (size_t i = 0; i < MIN(text.len, INT32_MAX); i++)
        count += ((uint8_t)text.ptr[i] & 0xc0) != 0x80;
    return count;
}

static void add_value(const struct sample_labels *l, const struct label *label, bool with_units,
                      struct buf *out)
{
    const struct profile *p = l->profile;
    struct str unit = l->style == LABELS_DRAWN ? engine_query(l->engine)->label_unit : STR("");
    if (label->text)
        buf_add(out, profile_string(p, label->text));
    else if (l->style != LABELS_RAW)
        buf_puts(out, unit_format(label->number, profile_label_unit(p, label),
                                  unit.len ? unit : STR("auto"))
                          .text);
    else
        buf_printf(out, "%" PRId64 "%s%.*s", label->number, with_units ? " " : "",
                   STR_ARG(profile_string(p, label->unit)));
}

static void add_key(struct sample_labels *l, uint32_t key, struct ids values, bool numbers)
{
    static const char *const openers[] = {
        [LABELS_TRACES] = ":  ", [LABELS_RAW] = ":[", [LABELS_DRAWN] = ":"};
    const struct label *labels = l->profile->labels.at;
    struct str name = profile_key_name(l->profile, key);
    if (l->style == LABELS_DRAWN &&
        (numbers ? !str_is(name, "bytes") : str_is(name, PPROF_BASE_KEY)))
        return;
    bool with_units = false;
    for (size_t i = 0; i < values.len; i++)
        with_units = with_units || labels[values.at[i]].unit;
    struct buf item = {0};
    if (l->style == LABELS_TRACES)
        buf_repeat(&item, ' ', TRACES_KEY_WIDTH - character_count(name));
    if (l->style != LABELS_DRAWN || !numbers) {
        buf_add(&item, name);
        buf_puts(&item, openers[l->style]);
    }
    size_t count = 0;
    for (size_t i = 0; i < values.len; i++) {
        if ((labels[values.at[i]].text == 0) != numbers)
            continue;
        buf_repeat(&item, ' ', count++ > 0);
        add_value(l, &labels[values.at[i]], with_units, &item);
    }
    buf_repeat(&item, ']', l->style == LABELS_RAW);
    struct str text = arena_take(&l->arena, &item);
    if (count)
        vec_push(&l->items, text);
}

static int by_text(const void *a, const void *b)
{
    return str_compare(*(const struct str *)a, *(const struct str *)b);
}

void sample_labels_collect(struct sample_labels *l, uint32_t label_set, bool numbers)
{
    const struct profile *p = l->profile;
    const size_t known_keys = engine_profile(l->engine)->keys.len;
    struct ids set = lists_get(&p->label_sets, label_set);
    arena_reset(&l->arena);
    l->items.len = 0;
    for (size_t first = 0, end = 0; first < set.len; first = end) {
        uint32_t key = p->labels.at[set.at[first]].key;
        while (end < set.len && p->labels.at[set.at[end]].key == key)
            end++;
        if (key >= known_keys || engine_shows_key(l->engine, key))
            add_key(l, key, (struct ids){set.at + first, end - first}, numbers);
    }
    vec_sort(&l->items, by_text);
}

void sample_labels_release(struct sample_labels *l)
{
    arena_release(&l->arena);
    vec_release(&l->items);
}

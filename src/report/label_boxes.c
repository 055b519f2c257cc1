#include "label_boxes.h"

#include "proftop/base/text.h"
#include "proftop/engine/samples.h"

#include "sample_labels.h"

enum {
    BOXES_PER_NODE = 4
};

/* Which labels tell boxes apart. */
enum box_text {
    TEXT_OF_ALL,
    TEXT_OF_WORDS,
    TEXT_WITH_SIZE, /* all, for a sample that has a size */
};

struct box_maker {
    const struct printer *p;
    id_vec samples;
    struct lists nodes; /* by stack: those whose boxes count it */
    uint32_t *leaves;   /* by stack */
    struct intern texts;
};

static void box_maker_init(struct box_maker *m, const struct printer *p, const uint8_t *scopes)
{
    *m = (struct box_maker){.p = p,
                            .leaves = mem_alloc(profile_stack_count(p->profile), sizeof(uint32_t))};
    uint32_t *seen_in = mem_alloc(engine_node_count(p->engine), sizeof *seen_in);
    path_frames path = {0};
    for (uint32_t stack = 0; stack < profile_stack_count(p->profile); stack++) {
        engine_path(p->engine, stack, &path);
        for (size_t i = 0; i < path.len; i++) {
            uint32_t node = path.at[i].node;
            bool counts = scopes[node] == BOXES_OF_CUM ||
                          (scopes[node] == BOXES_OF_FLAT && i + 1 == path.len);
            if (counts && seen_in[node] != stack + 1) {
                seen_in[node] = stack + 1;
                vec_push(&m->nodes.items, node);
            }
            m->leaves[stack] = node;
        }
        lists_close(&m->nodes);
    }
    vec_release(&path);
    free(seen_in);
    selection_samples(p->selection, &m->samples);
}

static void box_maker_release(struct box_maker *m)
{
    vec_release(&m->samples);
    lists_release(&m->nodes);
    free(m->leaves);
    intern_release(&m->texts);
}

/* An id in `texts` for each label set. The caller frees the array. */
static uint32_t *name_sets(struct box_maker *m, enum box_text kind)
{
    const struct profile *p = m->p->profile;
    struct sample_labels labels = {.engine = m->p->engine, .profile = p, .style = LABELS_DRAWN};
    uint32_t *ids = mem_alloc(lists_count(&p->label_sets), sizeof *ids);
    struct buf lines = {0};
    for (uint32_t set = 0; set < lists_count(&p->label_sets); set++) {
        lines.len = 0;
        for (int numbers = 0; numbers < (kind == TEXT_OF_WORDS ? 1 : 2); numbers++) {
            sample_labels_collect(&labels, set, numbers);
            for (size_t i = 0; i < labels.items.len; i++) {
                text_escape(&lines, labels.items.at[i]);
                buf_putc(&lines, '\n');
            }
        }
        lines.len = kind == TEXT_WITH_SIZE && labels.items.len == 0 ? 0 : lines.len;
        ids[set] = intern_add(&m->texts, buf_str(&lines));
    }
    buf_release(&lines);
    sample_labels_release(&labels);
    return ids;
}

/* Texts that are lighter than the cutoff in the whole selection get no box, which keeps the boxes
 * few when every sample has a label of its own. Their lines last as long as the maker. */
static void add_boxes(struct box_maker *m, enum box_text kind, int64_t cutoff, label_boxes *out)
{
    const struct profile *p = m->p->profile;
    const int64_t *values = p->columns.at[engine_column(m->p->engine)].values.at;
    uint32_t *texts = name_sets(m, kind);
    int64_t *sizes = mem_alloc(intern_count(&m->texts), sizeof *sizes);
    for (size_t i = 0; i < m->samples.len; i++)
        sizes[texts[p->sample_label_sets.at[m->samples.at[i]]]] +=
            magnitude(values[m->samples.at[i]]);
    struct numbering ids = {0}; /* by node and text */
    out->len = 0;
    for (size_t i = 0; i < m->samples.len; i++) {
        uint32_t sample = m->samples.at[i];
        uint32_t stack = p->sample_stacks.at[sample];
        uint32_t text = texts[p->sample_label_sets.at[sample]];
        struct str lines = intern_get(&m->texts, text);
        struct ids nodes = lists_get(&m->nodes, stack);
        for (size_t j = 0; lines.len && sizes[text] >= cutoff && j < nodes.len; j++) {
            uint32_t id = numbering_add(&ids, pair_key(nodes.at[j], text));
            while (id >= out->len)
                vec_push(out, (struct label_box){.node = nodes.at[j], .lines = lines});
            out->at[id].weight += values[sample];
            out->at[id].flat += nodes.at[j] == m->leaves[stack] ? values[sample] : 0;
            out->at[id].divisor += m->p->mean ? p->columns.at[0].values.at[sample] : 0;
        }
    }
    numbering_release(&ids);
    free(sizes);
    free(texts);
}

static int box_order(const void *left, const void *right)
{
    const struct label_box *a = left;
    const struct label_box *b = right;
    if (a->node != b->node)
        return COMPARE(a->node, b->node);
    int order = COMPARE(magnitude(b->weight), magnitude(a->weight));
    return order ? order : str_compare(a->lines, b->lines);
}

void label_boxes_collect(struct printer *p, const uint8_t *scopes, int64_t cutoff, label_boxes *out)
{
    if (p->profile->keys.len == 0)
        return;
    struct box_maker m;
    box_maker_init(&m, p, scopes);
    add_boxes(&m, TEXT_OF_ALL, cutoff, out);
    vec_sort(out, box_order);
    size_t kept = 0;
    for (size_t i = 0; i < out->len; i++) {
        struct label_box box = out->at[i];
        bool full = kept >= BOXES_PER_NODE && out->at[kept - BOXES_PER_NODE].node == box.node;
        if (full || magnitude(box.weight) < MAX(cutoff, 1))
            continue;
        box.lines = arena_str(&p->arena, box.lines);
        out->at[kept++] = box;
    }
    out->len = kept;
    box_maker_release(&m);
}

void label_boxes_count(const struct printer *p, const uint8_t *scopes, int64_t cutoff,
                       uint8_t *counts)
{
    if (p->profile->keys.len == 0)
        return;
    struct box_maker m;
    label_boxes boxes = {0};
    box_maker_init(&m, p, scopes);
    for (enum box_text kind = TEXT_OF_WORDS; kind <= TEXT_WITH_SIZE; kind++) {
        add_boxes(&m, kind, cutoff, &boxes);
        for (size_t i = 0; i < boxes.len; i++) {
            const struct label_box *box = &boxes.at[i];
            if (box->flat && MAX(magnitude(box->flat), magnitude(box->weight)) >= cutoff &&
                counts[box->node] < BOXES_PER_NODE)
                counts[box->node]++;
        }
    }
    vec_release(&boxes);
    box_maker_release(&m);
}

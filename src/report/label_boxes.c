#include "label_boxes.h"

#include "proftop/base/text.h"
#include "proftop/engine/samples.h"

#include "sample_labels.h"

enum {
    BOXES_PER_NODE = 4
};

struct box_maker {
    struct printer *p;
    const uint8_t *scopes;
    struct sample_labels labels;
    struct intern texts;
    uint32_t *text_ids;   /* by label set, plus 1 */
    struct numbering ids; /* by node and text */
    uint32_t *seen_in;    /* by node: the last stack that held it, plus 1 */
    struct lists nodes;   /* by stack: those whose boxes count it */
};

static uint32_t text_of(struct box_maker *m, uint32_t set)
{
    if (m->text_ids[set])
        return m->text_ids[set] - 1;
    struct buf lines = {0};
    for (int numbers = 0; numbers < 2; numbers++) {
        sample_labels_collect(&m->labels, set, numbers);
        for (size_t i = 0; i < m->labels.items.len; i++) {
            text_escape(&lines, m->labels.items.at[i]);
            buf_putc(&lines, '\n');
        }
    }
    uint32_t id = intern_add(&m->texts, buf_str(&lines));
    buf_release(&lines);
    m->text_ids[set] = id + 1;
    return id;
}

static void find_nodes(struct box_maker *m)
{
    path_frames path = {0};
    for (uint32_t stack = 0; stack < profile_stack_count(m->p->profile); stack++) {
        engine_path(m->p->engine, stack, &path);
        for (size_t i = 0; i < path.len; i++) {
            uint32_t node = path.at[i].node;
            bool counts = m->scopes[node] == BOXES_OF_CUM ||
                          (m->scopes[node] == BOXES_OF_FLAT && i + 1 == path.len);
            if (counts && m->seen_in[node] != stack + 1) {
                m->seen_in[node] = stack + 1;
                vec_push(&m->nodes.items, node);
            }
        }
        lists_close(&m->nodes);
    }
    vec_release(&path);
}

static void add_sample(struct box_maker *m, uint32_t sample, label_boxes *out)
{
    const struct profile *p = m->p->profile;
    struct ids nodes = lists_get(&m->nodes, p->sample_stacks.at[sample]);
    for (size_t i = 0; i < nodes.len; i++) {
        uint32_t text = text_of(m, p->sample_label_sets.at[sample]);
        uint32_t id = numbering_add(&m->ids, pair_key(nodes.at[i], text));
        while (id >= out->len)
            vec_push(out, (struct label_box){.node = nodes.at[i]});
        out->at[id].weight += p->columns.at[engine_column(m->p->engine)].values.at[sample];
        out->at[id].divisor += m->p->mean ? p->columns.at[0].values.at[sample] : 0;
    }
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

static void keep_heaviest(struct box_maker *m, int64_t cutoff, label_boxes *boxes)
{
    size_t kept = 0;
    for (size_t i = 0; i < m->ids.keys.len; i++) {
        struct label_box box = boxes->at[i];
        box.lines = intern_get(&m->texts, (uint32_t)m->ids.keys.at[i]);
        if (box.lines.len && magnitude(box.weight) >= MAX(cutoff, 1))
            boxes->at[kept++] = box;
    }
    boxes->len = kept;
    vec_sort(boxes, box_order);
    kept = 0;
    for (size_t i = 0; i < boxes->len; i++) {
        struct label_box box = boxes->at[i];
        if (kept >= BOXES_PER_NODE && boxes->at[kept - BOXES_PER_NODE].node == box.node)
            continue;
        box.lines = arena_str(&m->p->arena, box.lines);
        boxes->at[kept++] = box;
    }
    boxes->len = kept;
}

void label_boxes_collect(struct printer *p, const uint8_t *scopes, int64_t cutoff, label_boxes *out)
{
    if (p->profile->keys.len == 0)
        return;
    struct box_maker m = {
        .p = p,
        .scopes = scopes,
        .labels = {.engine = p->engine, .profile = p->profile, .style = LABELS_DRAWN},
        .text_ids = mem_alloc(lists_count(&p->profile->label_sets), sizeof(uint32_t)),
        .seen_in = mem_alloc(engine_node_count(p->engine), sizeof(uint32_t)),
    };
    id_vec samples = {0};
    find_nodes(&m);
    selection_samples(p->selection, &samples);
    for (size_t i = 0; i < samples.len; i++)
        add_sample(&m, samples.at[i], out);
    keep_heaviest(&m, cutoff, out);
    vec_release(&samples);
    lists_release(&m.nodes);
    free(m.seen_in);
    numbering_release(&m.ids);
    free(m.text_ids);
    intern_release(&m.texts);
    sample_labels_release(&m.labels);
}

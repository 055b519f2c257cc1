/* -folded: one line for each call path, as flame graph tools read it. */
#include <inttypes.h>

#include "proftop/base/text.h"
#include "proftop/engine/nodes.h"
#include "proftop/report/flame.h"

#include "printer.h"

struct visit {
    uint32_t branch;
    size_t prefix; /* how much of the path's text is its parent's */
};

static void print_path(const struct printer *p, struct str path, int64_t weight, json_t *stacks)
{
    if (stacks) {
        json_array_append_new(
            stacks, json_pack("{so sI}", "stack", json_text(path), "weight", (json_int_t)weight));
    } else if (p->options->format == FORMAT_CSV) {
        csv_text(p, path);
        csv_integer(p, weight);
        csv_end_row(p);
    } else {
        buf_add(p->out, path);
        buf_printf(p->out, " %" PRId64 "\n", weight);
    }
}

/* The format has no escape for its separator. */
static void add_frame(struct buf *path, struct str name)
{
    buf_repeat(path, ';', path->len > 0);
    for (bool more = true; more;) {
        struct str part;
        more = str_cut(name, ';', &part, &name);
        text_escape(path, part);
        buf_puts(path, more ? "\\x3b" : "");
    }
}

bool print_folded(struct printer *p, struct error *err)
{
    (void)err;
    struct flame_graph g = {p->engine, p->selection, engine_tree(p->engine, p->options->shape)};
    json_t *stacks = p->options->format == FORMAT_JSON ? json_array() : NULL;
    if (p->options->format == FORMAT_CSV)
        buf_puts(p->out, "stack,weight\n");
    VEC(struct visit) pending = {0};
    id_vec children = {0};
    struct buf path = {0};
    vec_push(&pending, (struct visit){TREE_ROOT, 0});
    while (pending.len) {
        struct visit visit = pending.at[--pending.len];
        path.len = visit.prefix;
        if (visit.branch != TREE_ROOT)
            add_frame(&path, engine_nodes(p->engine)[tree_branch(g.tree, visit.branch).node].name);
        flame_children(&g, visit.branch, &children);
        const int64_t *weights = tree_weights(g.tree, g.selection, MEASURE_WEIGHT);
        int64_t own = weights[visit.branch];
        for (size_t i = children.len; i-- > 0;) {
            own -= weights[children.at[i]];
            vec_push(&pending, (struct visit){children.at[i], path.len});
        }
        if (own)
            print_path(p, path.len ? buf_str(&path) : STR("(no frames)"), own, stacks);
    }
    if (stacks)
        json_print(p, "stacks", stacks);
    vec_release(&pending);
    vec_release(&children);
    buf_release(&path);
    return true;
}

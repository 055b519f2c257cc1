/* The engine against a naive recomputation, through random sequences of changes. */
#include <inttypes.h>

#include "proftop/engine/edges.h"
#include "proftop/engine/lines.h"
#include "proftop/engine/nodes.h"
#include "proftop/engine/tags.h"
#include "proftop/engine/tree.h"
#include "proftop/profile/labels.h"

#include "naive.h"

/* Sums by name. The engine's figures go in with one sign and the model's with the other. */
struct ledger {
    struct intern names;
    weight_vec sums;
    id_vec counted_in; /* the last sample that each name was counted for */
};

static void post(struct ledger *l, uint32_t sample, int64_t amount, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* A name counts once for each sample. The engine's figures have the sample ID_NONE. */
static void post(struct ledger *l, uint32_t sample, int64_t amount, const char *format, ...)
{
    struct buf name = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&name, format, args);
    va_end(args);
    uint32_t id = intern_add(&l->names, buf_str(&name));
    buf_release(&name);
    while (id >= l->sums.len) {
        vec_push(&l->sums, 0);
        vec_push(&l->counted_in, ID_NONE);
    }
    if (sample == ID_NONE || l->counted_in.at[id] != sample)
        l->sums.at[id] += sample == ID_NONE ? -amount : amount;
    l->counted_in.at[id] = sample;
}

static void assert_balanced(struct ledger *l, uint64_t seed)
{
    for (uint32_t i = 0; i < l->sums.len; i++)
        if (l->sums.at[i])
            fail_msg("seed %" PRIu64 ": the engine's \"%.*s\" is off by %" PRId64, seed,
                     STR_ARG(intern_get(&l->names, i)), -l->sums.at[i]);
    intern_release(&l->names);
    vec_release(&l->sums);
    vec_release(&l->counted_in);
}

/* What is in view. Looking at a random part each time leaves other stages stale. */
struct look {
    bool nodes, edges, lines, tree, tags;
    bool inverted;
    struct tag_scope scope;
    const char *scope_row;
};

static void model_frames(struct ledger *l, const struct look *look, const struct query *q,
                         uint32_t sample, int64_t value, const struct naive_path *path)
{
    struct buf route = {0};
    for (size_t i = 0; i < path->depth; i++) {
        const struct naive_frame *f = &path->frames[i];
        struct str function = q->granularity == GRANULARITY_FILES ? STR("") : f->function;
        int64_t flat = i + 1 == path->depth ? value : 0;
        if (look->nodes) {
            post(l, sample, value, "cum %s", f->row);
            post(l, flat ? sample : ID_NONE - 1, flat, "flat %s", f->row);
        }
        if (look->edges && i > 0 && strcmp(f[-1].row, f->row) != 0)
            post(l, sample, value, "edge %s > %s", f[-1].row, f->row);
        if (look->lines) {
            post(l, sample, value, "routine %.*s %.*s", STR_ARG(function), STR_ARG(f->file));
            post(l, sample, value, "line %.*s %.*s %" PRId64, STR_ARG(function), STR_ARG(f->file),
                 f->line);
            post(l, flat ? sample : ID_NONE - 1, flat, "own %.*s %.*s %" PRId64, STR_ARG(function),
                 STR_ARG(f->file), f->line);
        }
        buf_printf(&route, ";%s", path->frames[look->inverted ? path->depth - 1 - i : i].row);
        if (look->tree)
            post(l, sample, value, "branch %s", buf_cstr(&route));
    }
    buf_release(&route);
}

static bool wants_label(const struct look *look, const struct profile *p, uint32_t label)
{
    return !look->scope.brief || !label_key_is_wide(p, p->labels.at[label].key);
}

static void model_tags(struct ledger *l, const struct look *look, const struct profile *p,
                       const struct query *q, uint32_t sample, int64_t value)
{
    for (uint32_t key = 0; key < p->keys.len; key++) {
        struct str name = profile_key_name(p, key);
        struct naive_path path;
        if (!naive_select(p, q, sample, look->scope.faceted ? name : STR(""), &path))
            continue;
        bool in_scope = !look->scope_row;
        for (size_t i = look->scope.flat && path.depth ? path.depth - 1 : 0;
             !in_scope && i < path.depth; i++)
            in_scope = strcmp(path.frames[i].row, look->scope_row) == 0;
        if (!in_scope)
            continue;
        post(l, sample, value, "key %u", key);
        if (!naive_has_label(p, sample, name, STR("")))
            post(l, sample, value, "untagged %u", key);
        for (uint32_t i = 0; i < p->labels.len; i++)
            if (p->labels.at[i].key == key && wants_label(look, p, i) &&
                naive_has_label(p, sample, name, profile_string(p, p->labels.at[i].text)))
                post(l, sample, value, "label %u", i);
    }
}

static void post_model(struct ledger *l, const struct look *look, const struct profile *p,
                       const struct query *q)
{
    const int64_t *values = p->columns.at[str_is(q->sample_type, "samples") ? 0 : 1].values.at;
    for (uint32_t i = 0; i < profile_sample_count(p); i++) {
        struct naive_path path;
        if (naive_select(p, q, i, STR(""), &path)) {
            post(l, i, magnitude(values[i]), "selected");
            model_frames(l, look, q, i, values[i], &path);
        }
        if (look->tags)
            model_tags(l, look, p, q, i, values[i]);
    }
}

static void post_lines(struct ledger *l, struct engine *e, struct arena *arena)
{
    for (uint32_t i = 0; i < engine_routine_count(e); i++) {
        const struct routine *r = &engine_routines(e)[i];
        const struct routine_sums *sums =
            selection_lines(engine_selection(e), (struct ids){&i, 1}, arena);
        post(l, ID_NONE, sums->cum, "routine %.*s %.*s", STR_ARG(r->name), STR_ARG(r->file));
        for (size_t j = 0; j < sums->line_count; j++) {
            const struct line_sums *line = &sums->lines[j];
            post(l, ID_NONE, line->cum, "line %.*s %.*s %" PRId64, STR_ARG(r->name),
                 STR_ARG(r->file), line->number);
            post(l, ID_NONE, line->flat, "own %.*s %.*s %" PRId64, STR_ARG(r->name),
                 STR_ARG(r->file), line->number);
        }
    }
}

static void post_tree(struct ledger *l, struct engine *e, bool inverted, struct arena *arena)
{
    struct tree *tree = engine_tree(e, (struct tree_shape){.inverted = inverted});
    id_vec branches = {0};
    str_vec routes = {0};
    vec_push(&branches, TREE_ROOT);
    vec_push(&routes, STR(""));
    for (size_t i = 0; i < branches.len; i++) {
        struct branch branch = tree_open(tree, branches.at[i]);
        for (uint32_t child = branch.first_child; child < branch.first_child + branch.child_count;
             child++) {
            struct str route =
                arena_printf(arena, "%s;%.*s", routes.at[i].ptr,
                             STR_ARG(engine_nodes(e)[tree_branch(tree, child).node].name));
            post(l, ID_NONE, tree_weights(tree, engine_selection(e), MEASURE_WEIGHT)[child],
                 "branch %s", route.ptr);
            vec_push(&branches, child);
            vec_push(&routes, route);
        }
    }
    vec_release(&branches);
    vec_release(&routes);
}

static void post_engine(struct ledger *l, const struct look *look, struct engine *e,
                        struct arena *arena)
{
    struct selection *s = engine_selection(e);
    const struct profile *p = engine_profile(e);
    post(l, ID_NONE, selection_sum(s, MEASURE_SIZE), "selected");
    for (uint32_t i = 0; look->nodes && i < engine_node_count(e); i++) {
        post(l, ID_NONE, selection_nodes(s, MEASURE_WEIGHT)->flat[i], "flat %.*s",
             STR_ARG(engine_nodes(e)[i].name));
        post(l, ID_NONE, selection_nodes(s, MEASURE_WEIGHT)->cum[i], "cum %.*s",
             STR_ARG(engine_nodes(e)[i].name));
    }
    for (size_t i = 0; look->edges && i < selection_edges(s)->len; i++) {
        const struct edge *edge = &selection_edges(s)->at[i];
        post(l, ID_NONE, edge->weight, "edge %.*s > %.*s",
             STR_ARG(engine_nodes(e)[edge->caller].name),
             STR_ARG(engine_nodes(e)[edge->callee].name));
    }
    if (look->lines)
        post_lines(l, e, arena);
    if (look->tree)
        post_tree(l, e, look->inverted, arena);
    const struct tag_sums *tags =
        look->tags ? selection_tags(s, MEASURE_WEIGHT, look->scope) : NULL;
    for (uint32_t i = 0; tags && i < p->labels.len; i++)
        post(l, ID_NONE, wants_label(look, p, i) ? tags->labels[i] : 0, "label %u", i);
    for (uint32_t i = 0; tags && i < p->keys.len; i++) {
        post(l, ID_NONE, tags->totals[i], "key %u", i);
        post(l, ID_NONE, tags->untagged[i], "untagged %u", i);
    }
}

static struct look random_look(struct random *r, struct engine *e, struct arena *arena)
{
    uint64_t bits = random_bits(r);
    struct look look = {bits & 1,
                        bits & 2,
                        bits & 4,
                        (bits & 24) == 0,
                        bits & 32,
                        bits & 64,
                        {ID_NONE, bits & 128, bits & 256, bits & 1024},
                        NULL};
    if ((bits & 512) && look.tags && engine_node_count(e)) {
        look.scope.node = random_below(r, MIN(engine_node_count(e), 3));
        look.scope_row = arena_str(arena, engine_nodes(e)[look.scope.node].name).ptr;
    }
    return look;
}

TEST(random_changes_equal_a_naive_recomputation)
{
    size_t with_weight = 0;
    for (uint64_t seed = 1; seed <= 120; seed++) {
        struct random r = {seed};
        struct arena arena = {0};
        struct profile *p = naive_random_profile(&r);
        if (seed % 2 && p->keys.len)
            p->keys.at[0].value_count = UINT32_MAX; /* which makes it wide */
        struct engine *e = engine_new(p);
        struct query q = {0};
        struct error err;
        for (int step = 0; step < 50; step++) {
            naive_random_change(&r, &q, &arena);
            if (seed % 2) /* a rewritten profile would count the values again */
                q.tagroot = q.tagleaf = STR("");
            if (random_one_in(&r, 8)) {
                struct query bad = q;
                bad.patterns[random_below(&r, PATTERN_COUNT)] = STR("(");
                assert_false(engine_set_query(e, &bad, &err));
            }
            assert_true(engine_set_query(e, &q, &err));
            if (random_one_in(&r, 4) && engine_work_ahead(e))
                continue; /* the next query finds work half done */
            struct ledger ledger = {0};
            struct look look = random_look(&r, e, &arena);
            post_engine(&ledger, &look, e, &arena);
            post_model(&ledger, &look, p, &q);
            assert_balanced(&ledger, seed);
            with_weight += selection_sum(engine_selection(e), MEASURE_SIZE) > 0;
        }
        engine_free(e);
        profile_free(p);
        arena_release(&arena);
    }
    assert_true(with_weight > 3000);
}

/* Sets the query, looks at the top table and the flame graph, and gives the stages that ran. */
static unsigned stages_run(struct engine *e, const struct query *q)
{
    uint64_t before[STAGE_COUNT];
    for (enum stage i = 0; i < STAGE_COUNT; i++)
        before[i] = engine_stage_runs(e, i);
    struct error err;
    assert_true(engine_set_query(e, q, &err));
    selection_nodes(engine_selection(e), MEASURE_WEIGHT);
    tree_weights(engine_tree(e, (struct tree_shape){0}), engine_selection(e), MEASURE_WEIGHT);
    unsigned ran = 0;
    for (enum stage i = 0; i < STAGE_COUNT; i++)
        ran |= (unsigned)(engine_stage_runs(e, i) != before[i]) << i;
    return ran;
}

TEST(only_the_stages_that_a_change_touches_run_again)
{
    const unsigned sums = 1 << STAGE_STACK_WEIGHTS | 1 << STAGE_STEP_SUMS;
    struct random r = {1};
    struct profile *p = naive_random_profile(&r);
    struct engine *e = engine_new(p);
    struct query q = {0};
    selection_tags(engine_selection(e), MEASURE_WEIGHT, (struct tag_scope){.node = ID_NONE});
    assert_int_equal(engine_stage_runs(e, STAGE_LAYOUT), 0);
    stages_run(e, &q);
    assert_int_equal(stages_run(e, &q), 0);
    q.patterns[PATTERN_FOCUS] = STR("f1");
    assert_int_equal(stages_run(e, &q), 1 << STAGE_NAME_MATCHES | 1 << STAGE_STACK_MASK | sums);
    q.patterns[PATTERN_TAGFOCUS] = STR("v1");
    assert_int_equal(stages_run(e, &q), 1 << STAGE_LABEL_MASK | sums);
    q.sample_type = STR("samples");
    assert_int_equal(stages_run(e, &q), sums);
    q.patterns[PATTERN_TAGHIDE] = STR("k0");
    assert_int_equal(stages_run(e, &q), 0);
    q.granularity = GRANULARITY_LINES;
    assert_int_equal(stages_run(e, &q), 1 << STAGE_LAYOUT | 1 << STAGE_STEP_SUMS | 1 << STAGE_TREE);
    engine_free(e);
    profile_free(p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_changes_equal_a_naive_recomputation),
        cmocka_unit_test(only_the_stages_that_a_change_touches_run_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

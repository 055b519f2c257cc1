#include "proftop/report/report.h"

#include "proftop/engine/nodes.h"
#include "proftop/profile/subtract.h"
#include "proftop/report/explain.h"

#include "printer.h"

static bool (*const printers[])(struct printer *, struct error *) = {
    [REPORT_TOP] = print_top,       [REPORT_TAGS] = print_tags,
    [REPORT_LIST] = print_list,     [REPORT_PEEK] = print_peek,
    [REPORT_FOLDED] = print_folded, [REPORT_CROSSTAB] = print_crosstab,
    [REPORT_CHECK] = print_check,
};

struct settings settings_default(void)
{
    return (struct settings){
        .report = {.node_count = -1, .node_fraction = 0.005, .edge_fraction = 0.001, .trim = true},
    };
}

/* What percentages are of. As in pprof, that is the base if its samples are marked. */
static int64_t reference_total(struct engine *e, bool relative)
{
    struct selection *all = engine_selection(e);
    int64_t total = relative ? selection_sum(all, MEASURE_SIZE) : selection_total(all);
    if (profile_find_key(engine_profile(e), STR(PPROF_BASE_KEY)) == ID_NONE || engine_base(e))
        return total;
    struct arena arena = {0};
    struct error ignored;
    struct query q = relative ? *engine_query(e) : (struct query){0};
    query_add_filter(
        &q, &arena,
        &(struct filter){.kind = FILTER_TAG, .key = STR(PPROF_BASE_KEY), .value = STR("true")});
    struct selection *base = selection_new(e, &q, false, &ignored);
    if (base && selection_sum(base, MEASURE_SIZE))
        total = selection_sum(base, MEASURE_SIZE);
    selection_free(base);
    arena_release(&arena);
    return total;
}

enum report_outcome report_run(const struct workspace *w, const struct settings *settings,
                               struct buf *out, struct buf *notes, struct error *err)
{
    const struct report_options *options = &settings->report;
    if (!printers[options->kind]) {
        error_set(err, "this report is not available");
        return REPORT_ERROR;
    }
    struct query query = settings->query;
    if (options->kind == REPORT_LIST)
        query.granularity = GRANULARITY_FUNCTIONS;
    struct comparison comparison;
    if (!engine_set_query(w->engine, &query, err) || !comparison_init(&comparison, w, err))
        return REPORT_ERROR;
    struct selection *selection = engine_selection(w->engine);
    int64_t unfiltered_total = reference_total(w->engine, false);
    struct printer p = {
        .workspace = w,
        .engine = w->engine,
        .selection = selection,
        .profile = engine_profile(w->engine),
        .options = options,
        .out = out,
        .notes = notes,
        .unit = options->unit.len ? options->unit : STR("minimum"),
        .total =
            options->relative_percentages ? reference_total(w->engine, true) : unfiltered_total,
        .unfiltered_total = unfiltered_total,
        .comparison = comparison,
    };
    engine_filter_notes(w->engine, notes);
    explain_empty(w->engine, notes);
    if (options->kind != REPORT_TAGS && options->kind < REPORT_CROSSTAB)
        explain_missing_symbols(w->engine, notes);
    bool ok = printers[options->kind](&p, err);
    arena_release(&p.arena);
    return !ok ? REPORT_ERROR : p.gate_failed ? REPORT_GATE_FAILED : REPORT_DONE;
}

bool print_tag_scope(const struct printer *p, struct tag_scope *scope, struct error *err)
{
    struct str name = p->options->at;
    *scope = (struct tag_scope){name.len ? engine_find_node(p->engine, name) : ID_NONE,
                                p->options->at_flat, false};
    if (name.len == 0 || scope->node != ID_NONE)
        return true;
    error_set(err, "no row is named %.*s", STR_ARG(name));
    error_hint(err, "give a whole name, as -top prints it");
    return error_what(err, "bad -at");
}

bool print_fail_no_match(const struct printer *p, struct error *err)
{
    error_set(err, "no matches found for regexp: %.*s", STR_ARG(p->options->argument));
    return error_hint(err, "it must match a function's name; -top shows them");
}

#include "proftop/report/report.h"

#include "proftop/report/explain.h"

#include "printer.h"

static bool (*const printers[])(struct printer *, struct error *) = {
    [REPORT_TOP] = print_top,
    [REPORT_TAGS] = print_tags,
    [REPORT_LIST] = print_list,
};

struct settings settings_default(void)
{
    return (struct settings){
        .report = {.node_count = -1, .node_fraction = 0.005, .edge_fraction = 0.001, .trim = true},
    };
}

bool report_run(const struct workspace *w, const struct settings *settings, struct buf *out,
                struct buf *notes, struct error *err)
{
    const struct report_options *options = &settings->report;
    struct query query = settings->query;
    if (options->kind == REPORT_LIST)
        query.granularity = GRANULARITY_FUNCTIONS;
    if (!engine_set_query(w->engine, &query, err))
        return false;
    struct selection *selection = engine_selection(w->engine);
    struct printer p = {
        .workspace = w,
        .engine = w->engine,
        .selection = selection,
        .profile = engine_profile(w->engine),
        .options = options,
        .out = out,
        .notes = notes,
        .unit = options->unit.len ? options->unit : STR("minimum"),
        .total = options->relative_percentages ? selection_sum(selection, MEASURE_SIZE)
                                               : selection_total(selection),
    };
    engine_filter_notes(w->engine, notes);
    explain_empty(w->engine, notes);
    if (options->kind != REPORT_TAGS)
        explain_missing_symbols(w->engine, notes);
    bool ok = printers[options->kind](&p, err);
    arena_release(&p.arena);
    return ok;
}

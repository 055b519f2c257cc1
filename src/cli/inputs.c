#include "inputs.h"

#include "proftop/formats/load.h"
#include "proftop/io/file.h"
#include "proftop/profile/merge.h"
#include "proftop/profile/subtract.h"

#include "config.h"
#include "report_hooks.h"
#include "work_files.h"

static void note_other_inputs(struct workspace *w, const struct options *o)
{
    const struct other_input others[] = {{"work", o->work},
                                         {"work_before", o->work_before},
                                         {"work_metric", o->work_metric},
                                         {"base_work", o->base_work}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i].path.len)
            vec_push(&w->other_inputs, others[i]);
}

/* With `how`, pprof's difference; otherwise both sides. */
static struct profile *join_base(const struct profile *p, const char *path,
                                 const struct subtraction *how, const struct load_options *load,
                                 struct error *err)
{
    struct profile *base = load_files(&path, 1, load, err);
    if (!base)
        return NULL;
    struct profile *joined = how ? profile_subtract(p, base, *how, err) : merge_pair(p, base, err);
    if (!joined)
        error_what(err, "cannot compare with %s", path);
    profile_free(base);
    return joined;
}

bool inputs_open(struct inputs *in, struct options *o, struct progress *progress, struct buf *notes,
                 struct error *err)
{
    struct load_options load = {notes, progress_reading, progress, o->fetch.load.max_size};
    struct query *query = &o->settings.query;
    in->profile = load_files(o->sources.at, o->sources.len, &load, err);
    struct str base = o->diff_base.len ? o->diff_base : o->base;
    /* One file twice, with filters that differ, is two selections of it. */
    if (base.len && o->sources.len == 1 && query_is_split(query) &&
        file_same(base.ptr, o->sources.at[0]))
        base = STR("");
    if (in->profile && base.len) {
        struct subtraction how = {o->diff_base.len > 0, o->normalize};
        struct profile *joined =
            join_base(in->profile, base.ptr, o->subtract ? &how : NULL, &load, err);
        profile_free(in->profile);
        in->profile = joined;
    }
    if (!in->profile || !work_files_load(o, in->profile, &in->work, &in->base_work, notes, err))
        return false;
    config_fit(o, in->profile, &in->arena);
    query->compare = in->profile->info.has_base ? COMPARE_PROFILES
                     : query_is_split(query)    ? COMPARE_SELECTIONS
                                                : COMPARE_OFF;
    if (o->normalize && query->scale == SCALE_DEFAULT)
        query->scale = SCALE_TOTAL;
    in->workspace = (struct workspace){
        .engine = engine_new(in->profile),
        .source_files = source_files_new(file_read),
        .hooks = &report_hooks,
        .sources = o->sources.at,
        .source_count = o->sources.len,
        .base_source = base.len ? base.ptr : NULL,
        .work = in->work.counts.len ? &in->work : NULL,
        .base_work = in->base_work.counts.len ? &in->base_work : NULL,
    };
    note_other_inputs(&in->workspace, o);
    engine_on_long_work(in->workspace.engine, progress_working, progress);
    return true;
}

bool inputs_open_base(void *inputs, const char *path, struct buf *notes, struct error *err)
{
    struct inputs *in = inputs;
    struct profile *pair =
        join_base(in->profile, path, NULL, &(struct load_options){.notes = notes}, err);
    if (!pair)
        return false;
    engine_free(in->workspace.engine);
    profile_free(in->profile);
    in->profile = pair;
    in->workspace.engine = engine_new(pair);
    in->workspace.base_source = arena_str(&in->arena, str_of(path)).ptr;
    in->workspace.base_work = NULL; /* it was counted for the base before */
    return true;
}

void inputs_release(struct inputs *in)
{
    source_files_free(in->workspace.source_files);
    engine_free(in->workspace.engine);
    vec_release(&in->workspace.other_inputs);
    work_release(&in->work);
    work_release(&in->base_work);
    profile_free(in->profile);
    arena_release(&in->arena);
}

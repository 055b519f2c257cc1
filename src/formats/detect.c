/* The table of formats, and what holds for a profile of any of them. */
#include "diagnose.h"
#include "format.h"

static void read_protobuf(struct text_lines *lines, struct draft *d)
{
    struct reading *r = lines->reading;
    r->failed = !pprof_read(r->in, d->builder, r->err);
}

/* Those with the clearest signature come first. */
static const struct format {
    const char *name;
    format_sniff *sniff;
    format_read *read;
} formats[] = {
    {"a CPU profile", cpu_words_sniff, cpu_words_read},
    {"a heap profile", heap_sniff, heap_read},
    {"a jemalloc profile", jemalloc_sniff, jemalloc_read},
    {"a Go profile", count_sniff, count_read},
    {"a Java profile", java_sniff, java_read},
    {"a contention profile", contention_sniff, contention_read},
    {"a thread profile", threads_sniff, threads_read},
    {"a pprof profile", pprof_sniff, read_protobuf},
    {"a goroutine dump", goroutines_sniff, goroutines_read},
    {"a JSON profile", json_sniff, json_read},
    {"perf script output", perf_sniff, perf_read},
    {"folded stacks", folded_sniff, folded_read},
    /* Any other text may be a log with a dump further on. */
    {"a goroutine dump", diagnose_is_text, goroutines_read},
};

/* Counts inlined frames too, since a report has to walk them. */
static bool check_stacks(struct reading *r, const struct profile *p)
{
    uint64_t most_inlined = 1;
    for (size_t i = 0; i < p->locations.len; i++)
        most_inlined = MAX(most_inlined, p->locations.at[i].frame_count);
    uint64_t deepest = p->stacks.longest * most_inlined;
    if (deepest <= MAX_STACK_DEPTH && deepest * profile_stack_count(p) <= reading_growth_limit(r))
        return true;
    uint64_t *depths = mem_alloc((size_t)p->stacks.longest + 1, sizeof *depths); /* by prefix */
    uint64_t total = 0;
    for (uint32_t i = 0; !r->failed && i < profile_stack_count(p); i++) {
        uint64_t *depth = depths + prefix_lists_shared(&p->stacks, i);
        struct ids tail = prefix_lists_tail(&p->stacks, i);
        for (size_t j = 0; j < tail.len; j++)
            depth[j + 1] = depth[j] + MAX(p->locations.at[tail.at[j]].frame_count, 1);
        reading_check_depth(r, depth[tail.len]);
        total += depth[tail.len];
    }
    free(depths);
    return !r->failed && reading_check_growth(r, total, "frames");
}

static bool read_as(const struct format *format, struct reading *r, struct builder *b)
{
    struct text_lines lines = {.reading = r};
    struct draft draft = {.reading = r, .builder = b};
    format->read(&lines, &draft);
    lines_report(&lines, format->name, draft.samples.len > 0);
    if (!r->failed && draft.columns.len)
        draft_finish(&draft);
    lines_release(&lines);
    draft_release(&draft);
    return !r->failed;
}

struct profile *detect_and_read(struct reading *r)
{
    const struct format *format = NULL;
    for (size_t i = 0; !format && r->head.len && i < COUNT_OF(formats); i++)
        if (formats[i].sniff(r->head))
            format = &formats[i];
    struct builder *b = builder_new();
    if (!(format ? read_as(format, r, b) : diagnose_unknown(r->head, r->err))) {
        builder_free(b);
        return NULL;
    }
    struct profile *p = builder_finish(b, r->err);
    if (!p || check_stacks(r, p))
        return p;
    profile_free(p);
    return NULL;
}

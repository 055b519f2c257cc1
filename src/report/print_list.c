/* -list */
#include <inttypes.h>

#include "proftop/base/text.h"
#include "proftop/engine/nodes.h"
#include "proftop/engine/regex.h"
#include "proftop/report/listing.h"

#include "printer.h"

typedef VEC(struct listing) listings;

static int by_name_and_file(const void *left, const void *right)
{
    const struct routine *a = &((const struct listing *)left)->routine;
    const struct routine *b = &((const struct listing *)right)->routine;
    int order = str_compare(a->name, b->name);
    return order ? order : str_compare(a->file, b->file);
}

static bool collect_listings(struct printer *p, listings *out, struct error *err)
{
    struct regex *re = regex_new(p->options->argument, REGEX_EXACT_CASE, err);
    if (!re)
        return error_what(err, "bad -list");
    id_vec wanted = {0};
    const struct routine *routines = engine_routines(p->engine);
    for (uint32_t i = 0; i < engine_routine_count(p->engine); i++)
        if (regex_matches(re, routines[i].name))
            vec_push(&wanted, i);
    bool ok = regex_finish(re, err);
    if (ok && wanted.len == 0 && selection_sum(p->selection, MEASURE_SIZE))
        ok = print_fail_no_match(p, err);
    const struct routine_sums *sums =
        selection_lines(p->selection, (struct ids){wanted.at, wanted.len}, &p->arena);
    for (size_t i = 0; ok && i < wanted.len; i++)
        if (sums[i].line_count)
            vec_push(out, listing_of(p->workspace, &sums[i], LISTING_ROUTINE, &p->arena));
    if (wanted.len && out->len == 0 && selection_sum(p->selection, MEASURE_SIZE))
        note_add(p->notes, "the functions that match %.*s have no weight in the selection",
                 STR_ARG(p->options->argument));
    vec_sort(out, by_name_and_file);
    vec_release(&wanted);
    return ok;
}

static struct figure value_or_dot(const struct printer *p, int64_t value)
{
    return value ? print_value(p, value) : (struct figure){"."};
}

static void line_as_text(const struct printer *p, const struct listing_line *line)
{
    buf_printf(p->out, "%10s %10s %6" PRId64 ":", value_or_dot(p, line->sums.flat).text,
               value_or_dot(p, line->sums.cum).text, line->sums.number);
    text_escape_but_tabs(p->out, line->text);
    for (size_t i = 0; !line->has_text && i < line->sums.call_count; i++) {
        buf_puts(p->out, i ? ", " : " calls ");
        print_name(p, engine_nodes(p->engine)[line->sums.calls[i].callee].name);
    }
    buf_putc(p->out, '\n');
}

static void listing_as_text(const struct printer *p, const struct listing *l)
{
    buf_puts(p->out, l->routine.file.len ? "ROUTINE ======================== "
                                         : "No source information for ");
    print_name(p, l->routine.name);
    if (l->routine.file.len) {
        buf_puts(p->out, " in ");
        print_name(p, l->routine.file);
    }
    buf_printf(p->out, "\n%10s %10s (flat, cum) %s of Total\n", print_value(p, l->flat).text,
               print_value(p, l->cum).text, print_percent(l->cum, p->total).text);
    if (l->routine.file.len && l->path.len == 0) {
        buf_puts(p->out, " Error: could not find file ");
        print_name(p, l->routine.file);
        buf_puts(p->out, "; give its directory with -source_path\n");
    }
    for (size_t i = 0; i < l->line_count; i++)
        line_as_text(p, &l->lines[i]);
}

static json_t *listing_as_json(const struct listing *l)
{
    json_t *lines = json_array();
    for (size_t i = 0; i < l->line_count; i++) {
        const struct listing_line *line = &l->lines[i];
        json_array_append_new(
            lines, json_pack("{sI sI sI so}", "line", (json_int_t)line->sums.number, "flat",
                             (json_int_t)line->sums.flat, "cum", (json_int_t)line->sums.cum, "text",
                             line->has_text ? json_text(line->text) : json_null()));
    }
    return json_pack("{so so sI sI so}", "name", json_text(l->routine.name), "file",
                     json_text(l->routine.file), "flat", (json_int_t)l->flat, "cum",
                     (json_int_t)l->cum, "lines", lines);
}

static void listing_as_csv(const struct printer *p, const struct listing *l)
{
    for (size_t i = 0; i < l->line_count; i++) {
        csv_text(p, l->routine.name);
        csv_text(p, l->routine.file);
        csv_integer(p, l->lines[i].sums.number);
        csv_integer(p, l->lines[i].sums.flat);
        csv_integer(p, l->lines[i].sums.cum);
        csv_text(p, l->lines[i].text);
        csv_end_row(p);
    }
}

bool print_list(struct printer *p, struct error *err)
{
    listings all = {0};
    if (!collect_listings(p, &all, err))
        return false;
    if (p->options->format == FORMAT_JSON) {
        json_t *functions = json_array();
        for (size_t i = 0; i < all.len; i++)
            json_array_append_new(functions, listing_as_json(&all.at[i]));
        json_print(p, "functions", functions);
    } else if (p->options->format == FORMAT_CSV) {
        buf_puts(p->out, "name,file,line,flat,cum,text\n");
        for (size_t i = 0; i < all.len; i++)
            listing_as_csv(p, &all.at[i]);
    } else {
        buf_printf(p->out, "Total: %s\n", print_value(p, p->total).text);
        for (size_t i = 0; i < all.len; i++)
            listing_as_text(p, &all.at[i]);
    }
    vec_release(&all);
    return true;
}

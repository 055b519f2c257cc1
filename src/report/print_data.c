/* JSON and CSV, in which text from a profile must stay text. */
#include <inttypes.h>

#include "proftop/base/text.h"
#include "proftop/profile/columns.h"

#include "printer.h"

static void *json_alloc(size_t size)
{
    return mem_resize(NULL, size, 1);
}

/* Jansson would otherwise leave out, in silence, whatever it has no memory for. */
__attribute__((constructor)) static void use_checked_memory(void)
{
    json_set_alloc_funcs(json_alloc, free);
}

json_t *json_text(struct str text)
{
    struct buf valid = {0};
    text_make_valid(&valid, text);
    json_t *value = json_stringn_nocheck(buf_str(&valid).ptr, valid.len);
    buf_release(&valid);
    return value;
}

static json_t *shared_fields(const struct printer *p)
{
    struct buf type = {0};
    print_add_type(p, &type);
    json_t *fields = json_pack("{so so sI sI}", "type", json_text(buf_str(&type)), "unit",
                               json_text(column_unit(p->profile, engine_column(p->engine))), "total",
                               (json_int_t)p->unfiltered_total, "selected", (json_int_t)p->selected);
    buf_release(&type);
    return fields;
}

void json_print(const struct printer *p, const char *name, json_t *rows)
{
    json_t *report = shared_fields(p);
    const struct comparison *c = &p->comparison;
    if (c->base) {
        json_object_set_new(
            report, "base",
            json_pack("{sI sI}", "total",
                      (json_int_t)weight_scaled(selection_total(c->base), c->factor), "selected",
                      (json_int_t)weight_scaled(selection_sum(c->base, MEASURE_SIZE), c->factor)));
        json_object_set_new(report, "scale",
                            json_pack("{ss sf}", "by", scale_name(c->scale), "factor", c->factor));
    }
    if (p->options->at.len &&
        (p->options->kind == REPORT_TAGS || p->options->kind == REPORT_CROSSTAB))
        json_object_set_new(report, "at", json_text(p->options->at));
    json_object_set_new(report, name, rows);
    char *dump = json_dumps(report, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    /* JSON lets DEL, C1 and direction controls through, and a terminal would obey them. */
    for (struct str rest = str_of(dump); rest.len;) {
        uint32_t code;
        size_t len = utf8_decode(rest, &code);
        if (code > ' ' && char_is_control(code))
            buf_printf(p->out, "\\u%04x", code);
        else
            buf_add(p->out, str_head(rest, len));
        rest = str_tail(rest, MAX(len, 1));
    }
    buf_putc(p->out, '\n');
    free(dump);
    json_decref(report);
}

/* A spreadsheet runs a cell that starts with one of these, unless it is just a number. */
static bool looks_like_formula(struct str text)
{
    int64_t number;
    text = str_trim(text);
    return text.len && strchr("=+-@", text.ptr[0]) && !str_to_int(text, &number);
}

void csv_text(const struct printer *p, struct str text)
{
    struct buf cell = {0};
    text_escape_but_tabs(&cell, text);
    /* Semicolons and tabs separate cells in some locales. */
    bool quoted = strpbrk(buf_cstr(&cell), ",\";\t") || str_trim(text).len != text.len;
    buf_repeat(p->out, '"', quoted);
    buf_repeat(p->out, '\'', looks_like_formula(buf_str(&cell)));
    for (size_t i = 0; i < cell.len; i++)
        buf_repeat(p->out, cell.at[i], cell.at[i] == '"' ? 2 : 1);
    buf_puts(p->out, quoted ? "\"," : ",");
    buf_release(&cell);
}

void csv_integer(const struct printer *p, int64_t value)
{
    buf_printf(p->out, "%" PRId64 ",", value);
}

void csv_end_row(const struct printer *p)
{
    vec_last(p->out) = '\n';
}

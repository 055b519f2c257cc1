/* Source: the lines of the current function, with or without their text. */
#include <inttypes.h>

#include "proftop/report/listing.h"

#include "change_cells.h"
#include "commands.h"
#include "state.h"
#include "table.h"

enum source_column {
    COLUMN_FLAT,
    COLUMN_CUM,
    COLUMN_NUMBER,
    COLUMN_BASE_FLAT,
    COLUMN_BASE_CUM,
    COLUMN_DELTA,
};

/* A line, or with `line` NULL the name of the file that follows. */
struct source_row {
    const struct listing *listing;
    const struct listing_line *line;
};

struct source_state {
    struct list list;
    struct arena arena;
    VEC(struct source_row) rows;
    int64_t hottest; /* the largest cum of a line */
    uint64_t version;
    uint32_t node;
    struct buf name;  /* of that node */
    int64_t moved_to; /* the line that the user put the cursor on, or 0 */
    bool adopted;     /* the rows were made from an earlier profile */
};

static void release(struct ui *ui)
{
    if (ui->source) {
        arena_release(&ui->source->arena);
        vec_release(&ui->source->rows);
        buf_release(&ui->source->name);
    }
    free(ui->source);
}

static void adopt(struct ui *ui, struct engine *before)
{
    (void)before;
    if (ui->source) {
        ui->source->version = 0;
        ui->source->adopted = true;
    }
}

void ui_files_changed(struct ui *ui)
{
    source_files_forget(ui->workspace->source_files);
    if (ui->source)
        ui->source->version = 0;
}

static int heaviest_first(const void *left, const void *right)
{
    const struct routine_sums *a = left;
    const struct routine_sums *b = right;
    int order = COMPARE(MAX(magnitude(b->cum), magnitude(b->base_cum)),
                        MAX(magnitude(a->cum), magnitude(a->base_cum)));
    return order ? order : COMPARE(a->routine, b->routine);
}

static void make_rows(struct ui *ui, struct source_state *s)
{
    id_vec routines = {0};
    engine_node_routines(ui->engine, s->node, &routines);
    struct routine_sums *sums = listing_sums(ui->engine, &ui->comparison,
                                             (struct ids){routines.at, routines.len}, &s->arena);
    qsort(sums, routines.len, sizeof *sums, heaviest_first);
    size_t count = 0;
    while (count < routines.len && sums[count].line_count)
        count++;
    for (size_t i = 0; i < count; i++) {
        struct listing *l = arena_alloc(&s->arena, 1, sizeof *l);
        *l = listing_of(ui->workspace, &sums[i], count == 1 ? LISTING_WHOLE_FILE : LISTING_ROUTINE,
                        &s->arena);
        if (count > 1)
            vec_push(&s->rows, (struct source_row){l, NULL});
        for (size_t j = 0; j < l->line_count; j++)
            vec_push(&s->rows, (struct source_row){l, &l->lines[j]});
    }
    vec_release(&routines);
}

/* The line's cum; in a comparison, its change. */
static int64_t line_weight(const struct listing_line *line)
{
    int64_t weight = line->sums.cum;
    saturating_add(&weight, -line->sums.base_cum);
    return weight;
}

static void open_at_hottest(struct ui *ui, struct source_state *s)
{
    int64_t wanted = engine_nodes(ui->engine)[s->node].line;
    for (size_t i = 0; i < s->rows.len; i++) {
        const struct listing_line *line = s->rows.at[i].line;
        if (!line)
            continue;
        if (wanted ? line->sums.number == wanted : magnitude(line_weight(line)) > s->hottest)
            s->list.cursor = (int)i;
        s->hottest = MAX(s->hottest, magnitude(line_weight(line)));
    }
}

/* Puts the line that the user chose back in its place on the screen. */
static void return_to_line(struct source_state *s, const struct list *before)
{
    for (int i = 0; i < s->list.count; i++) {
        if (s->rows.at[i].line && s->rows.at[i].line->sums.number == s->moved_to) {
            s->list = (struct list){.count = s->list.count,
                                    .cursor = i,
                                    .top = before->top + i - before->cursor,
                                    .shift = before->shift};
            return;
        }
    }
}

static void sync(struct ui *ui)
{
    if (!ui->source)
        ui->source = mem_alloc(1, sizeof *ui->source);
    struct source_state *s = ui->source;
    uint32_t node = ui_current(ui);
    if (s->version == engine_version(ui->engine) && s->node == node)
        return;
    /* The cursor stays on its line for as long as the function and its weights do. */
    const struct list before = s->list;
    const int64_t hottest = s->hottest;
    bool same =
        node != ID_NONE && str_equal(buf_str(&s->name), engine_nodes(ui->engine)[node].name);
    s->version = engine_version(ui->engine);
    s->node = node;
    s->rows.len = 0;
    s->hottest = 0;
    s->list = (struct list){.centre = true};
    arena_reset(&s->arena);
    if (node == ID_NONE)
        return;
    make_rows(ui, s);
    open_at_hottest(ui, s);
    s->list.count = (int)s->rows.len;
    if (same && s->adopted && s->moved_to)
        return_to_line(s, &before);
    else if (same && s->hottest == hottest && before.count == s->list.count)
        s->list = before;
    else
        s->moved_to = 0;
    s->adopted = false;
    s->name.len = 0;
    buf_add(&s->name, engine_nodes(ui->engine)[node].name);
}

static enum role heat(const struct source_state *s, const struct listing_line *line)
{
    int64_t cum = magnitude(line_weight(line));
    return cum == 0               ? ROLE_TEXT
           : cum > s->hottest / 2 ? ROLE_HOT
           : cum > s->hottest / 8 ? ROLE_WARM
                                  : ROLE_TEXT;
}

static struct table_cell cell(struct ui *ui, int index, int column)
{
    const struct listing_line *line = ui->source->rows.at[index].line;
    if (!line)
        return (struct table_cell){STR(""), ROLE_TEXT};
    if (column == COLUMN_NUMBER)
        return (struct table_cell){
            line->sums.number ? show_text(ui, "%" PRId64, line->sums.number) : STR("?"), ROLE_DIM};
    struct change change = {.base = line->sums.base_cum, .delta = line_weight(line)};
    if (column == COLUMN_DELTA && change.delta)
        return (struct table_cell){change_cell(ui, change, CHANGE_DELTA).text,
                                   heat(ui->source, line)};
    const int64_t weights[] = {[COLUMN_FLAT] = line->sums.flat,
                               [COLUMN_CUM] = line->sums.cum,
                               [COLUMN_BASE_FLAT] = line->sums.base_flat,
                               [COLUMN_BASE_CUM] = line->sums.base_cum,
                               [COLUMN_DELTA] = 0};
    int64_t weight = weights[column];
    return (struct table_cell){
        weight ? change_cell(ui, (struct change){weight, weight, 0, VERDICT_UNKNOWN},
                             column >= COLUMN_BASE_FLAT ? CHANGE_BASE : CHANGE_NEW)
                     .text
               : STR(""),
        heat(ui->source, line)};
}

/* What a line calls, with each name cut to `width`. */
static struct str calls_of(struct ui *ui, const struct listing_line *line, int width)
{
    enum {
        MOST_NAMED = 8
    };
    struct buf text = {0};
    for (size_t i = 0; i < MIN(line->sums.call_count, MOST_NAMED); i++) {
        buf_printf(&text, "%s ", i ? "," : show_symbol(ui, SYMBOL_CALLS));
        buf_add(&text, show_node(ui, line->sums.calls[i].callee, width, NAME_WHOLE));
    }
    if (line->sums.call_count > MOST_NAMED)
        buf_printf(&text, " and %zu more", line->sums.call_count - MOST_NAMED);
    return arena_take(&ui->scratch, &text);
}

static struct str row_text(struct ui *ui, int index)
{
    const struct source_row *row = &ui->source->rows.at[index];
    if (!row->line)
        return row->listing->routine.file;
    return row->line->has_text ? row->line->text : calls_of(ui, row->line, ui->width);
}

/* The indentation that all code in view has, which a narrow pane cannot spare. */
static int common_indent(struct ui *ui, int first, int end)
{
    int least = -1;
    for (int i = first; i < end; i++) {
        const struct listing_line *line = ui->source->rows.at[i].line;
        struct str text = show_without_tabs(ui, line ? line->text : STR(""));
        int indent = (int)strspn(text.ptr, " ");
        if ((size_t)indent < text.len && (least < 0 || indent < least))
            least = indent;
    }
    return MAX(least, 0);
}

static void draw_code(struct ui *ui, struct area a, int index, int indent)
{
    const struct source_state *s = ui->source;
    const struct listing_line *line = s->rows.at[index].line;
    enum role role = search_matches(ui, PANE_SOURCE, row_text(ui, index)) ? ROLE_MATCH : ROLE_TEXT;
    enum role mark = heat(s, line);
    area_puts(a, 0, 0, mark == ROLE_HOT ? "*" : mark == ROLE_WARM ? "+" : "", mark);
    a = area_row(a, 2, 0, a.rect.width);
    if (!line->has_text) {
        struct str calls = calls_of(ui, line, MIN(a.rect.width - 3, 48));
        area_text(a, -s->list.shift, 0, show_head(ui, calls, a.rect.width + s->list.shift), role);
        return;
    }
    int shift = indent + s->list.shift;
    int x = area_text(a, -shift, 0,
                      show_head(ui, show_without_tabs(ui, line->text), a.rect.width + shift), role);
    if (line->sums.call_count && a.rect.width - x > 24)
        area_text(
            a, x + 2, 0,
            show_head(ui, calls_of(ui, line, MIN(a.rect.width - x - 5, 40)), a.rect.width - x - 2),
            ROLE_DIM);
}

static void draw(struct ui *ui, struct area a)
{
    struct source_state *s = ui->source;
    if (s->rows.len == 0)
        return;
    s->list.header = a.rect.height >= 6;
    int end = list_scroll(&s->list, a);
    struct table table = {.ui = ui, .cell = cell};
    bool comparing = ui->comparison.base != NULL;
    if (comparing && a.rect.width >= 100) {
        table_add(&table, COLUMN_BASE_FLAT, STR("base flat"), 6, 3);
        table_add(&table, COLUMN_FLAT, STR("new flat"), 6, 3);
    }
    table_add(&table, comparing ? COLUMN_BASE_CUM : COLUMN_FLAT,
              comparing ? STR("base") : STR("flat"), 6, 1);
    table_add(&table, COLUMN_CUM, comparing ? STR("new") : STR("cum"), 6, 0);
    if (comparing && a.rect.width >= 50)
        table_add(&table, COLUMN_DELTA, show_text(ui, "%scum", show_symbol(ui, SYMBOL_CHANGE)), 6,
                  2);
    table_add(&table, COLUMN_NUMBER, STR(""), 3, 0);
    int x = 1 + table_fit(&table, s->list.top, end, a.rect.width - 14);
    const struct listing *listing = s->rows.at[s->list.cursor].listing;
    if (s->list.header)
        table_draw_titles(&table, a, 1, 0);
    if (s->list.header && listing->path.len == 0 && listing->routine.file.len)
        area_puts(a, x + 2, 0,
                  a.rect.width - x > 42 ? "source not found; try :source_path=DIR" : "no source",
                  ROLE_DIM);
    if (s->list.header && listing->misfit.len)
        area_puts(a, x + 2, 0,
                  a.rect.width - x > 42 ? "this file may not match the profile" : "may not match",
                  ROLE_WARNING);
    int indent = common_indent(ui, s->list.top, end);
    for (int i = s->list.top; i < end; i++) {
        int y = list_y(&s->list, i);
        table_draw_row(&table, a, 1, y, i);
        if (s->rows.at[i].line)
            draw_code(ui, area_row(a, x, y, a.rect.width), i, indent);
        else
            area_text(a, 2, y, show_tail(ui, row_text(ui, i), a.rect.width - 2), ROLE_STRONG);
    }
    list_draw_cursor(ui, PANE_SOURCE, &s->list, a);
}

static const struct source_row *cursor_row(const struct ui *ui)
{
    return ui->source->rows.len ? &ui->source->rows.at[ui->source->list.cursor] : NULL;
}

static struct str title(struct ui *ui, int width)
{
    const struct source_row *row = cursor_row(ui);
    if (!row)
        return STR("");
    struct str file = row->listing->routine.file;
    return file.len ? show_tail(ui, file, width) : STR("no file is recorded");
}

static struct str describe(struct ui *ui)
{
    const struct source_row *row = cursor_row(ui);
    if (row && row->listing->misfit.len)
        return show_head(
            ui, show_text(ui, "the source may not match: %.*s", STR_ARG(row->listing->misfit)),
            ui->width);
    if (!row || !row->line || !row->line->sums.cum)
        return STR("");
    struct str text =
        show_text(ui, "line %" PRId64 ": %s of the function  %s", row->line->sums.number,
                  show_share(ui, row->line->sums.cum, row->listing->cum).ptr,
                  calls_of(ui, row->line, 40).ptr);
    return show_head(ui, str_trim(text), ui->width);
}

static void filter_line(struct ui *ui, bool skip)
{
    const struct source_row *row = cursor_row(ui);
    if (!row || !row->line || (!row->line->sums.cum && !row->line->sums.base_cum)) {
        ui_say(ui, MESSAGE_INFO, "this line has no samples");
        return;
    }
    const struct routine *routine = &row->listing->routine;
    if ((routine->name.len == 0 && routine->file.len == 0) || row->line->sums.number == 0) {
        ui_filter_node(ui, ui->source->node, skip);
        return;
    }
    ui_set_current(ui, ui->source->node);
    struct str name = routine_line_name(routine, row->line->sums.number, &ui->scratch);
    ui_add_filter(ui, (struct filter){.kind = FILTER_FUNCTION, .skip = skip, .value = name});
}

static void keep(struct ui *ui)
{
    filter_line(ui, false);
}

static void drop(struct ui *ui)
{
    filter_line(ui, true);
}

void act_edit(struct ui *ui, int argument)
{
    (void)argument;
    sync(ui);
    const struct source_row *row = cursor_row(ui);
    if (!row || row->listing->path.len == 0) {
        ui_say(ui, MESSAGE_WARNING, "the source file was not found; set :source_path=DIR");
        return;
    }
    ui->requests.edit_path.len = 0;
    buf_add(&ui->requests.edit_path, row->listing->path);
    ui->requests.edit_line = row->line ? MAX(row->line->sums.number, 1) : 1;
}

static void moved(struct ui *ui)
{
    const struct listing_line *line = cursor_row(ui)->line;
    ui->source->moved_to = line ? line->sums.number : 0;
}

static struct list *list(struct ui *ui)
{
    return &ui->source->list;
}

const struct pane source_pane = {
    .name = "Source",
    .keep_hint = "focus line",
    .drop_hint = "ignore line",
    .sync = sync,
    .release = release,
    .adopt = adopt,
    .title = title,
    .draw = draw,
    .describe = describe,
    .keep = keep,
    .drop = drop,
    .move = list_move,
    .click = list_click,
    .find = list_find,
    .list = list,
    .row_text = row_text,
    .moved = moved,
};

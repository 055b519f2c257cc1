#include "proftop/report/listing.h"

enum {
    MARGIN = 5
};

/* The lines of the file to show. None if `first` is past `last`. */
static void choose_range(const struct routine *routine, const struct routine_sums *sums,
                         int64_t *first, int64_t *last)
{
    int64_t in_file = *last;
    *first = in_file + 1;
    *last = 0;
    for (size_t i = 0; i < sums->line_count; i++) {
        int64_t number = sums->lines[i].number;
        if (number < 1 || number > in_file)
            continue;
        int64_t start = routine->start_line ? MIN(routine->start_line, number) : number - MARGIN;
        *first = CLAMP(start, 1, *first);
        *last = MIN(number + MARGIN, in_file);
    }
}

struct listing listing_of(const struct workspace *w, const struct routine_sums *sums,
                          enum listing_extent extent, struct arena *arena)
{
    struct listing l = {
        .routine = engine_routines(w->engine)[sums->routine], .flat = sums->flat, .cum = sums->cum};
    const struct source_file *file =
        source_files_find(w->source_files, l.routine.file, engine_query(w->engine)->source_path);
    l.path = arena_str(arena, buf_str(&file->path));
    int64_t number = 1;
    int64_t last = (int64_t)file->lines.len;
    if (extent == LISTING_ROUTINE)
        choose_range(&l.routine, sums, &number, &last);
    l.lines =
        arena_alloc(arena, (size_t)MAX(last - number + 1, 0) + sums->line_count, sizeof *l.lines);
    for (size_t next = 0; number <= last || next < sums->line_count;) {
        struct listing_line *line = &l.lines[l.line_count++];
        line->sums.number = number;
        if (next < sums->line_count && (number > last || sums->lines[next].number <= number))
            line->sums = sums->lines[next++];
        line->has_text = number <= last && line->sums.number == number;
        if (line->has_text)
            line->text = arena_str(arena, file->lines.at[number++ - 1]);
    }
    return l;
}

/* The output of perf script: for each sample a header line, and then its frames, leaf first. Which
 * fields there are depends on perf's version and on -F. */
#include "format.h"
#include "scan.h"

enum {
    MAX_COMMAND_WORDS = 16
};

/* What is absent is empty. */
struct sample_header {
    struct str command, pid, thread, cpu, event, rest;
    int64_t period;
    double seconds;
    bool has_period, has_time;
};

struct perf_frame {
    uint64_t address;
    struct str symbol, binary;
};

/* A frame is kept back until its sample ends, since the next line may give its source. */
struct pending_frame {
    uint64_t address;
    uint32_t name, file, mapping;
    int64_t line;
    bool inlined;
};

struct perf {
    struct draft *d;
    struct numbering events;   /* by name, in the order of the columns */
    struct numbering binaries; /* by name, in the order of the mappings */
    VEC(struct pending_frame) frames;
    VEC(struct frame) inlined;
    struct buf name, file;
    weight_vec counts; /* by sample */
    bool in_sample, frame_from_header, has_periods;
    uint32_t column;
    int64_t weight;
    double first_seconds, last_seconds;
};

static bool scan_ids(struct str word, struct sample_header *h)
{
    struct str first;
    struct str second;
    int64_t number;
    bool both = str_cut(word, '/', &first, &second);
    if (!str_to_int(first, &number) || (both && !str_to_int(second, &number)))
        return false;
    h->pid = both ? first : STR("");
    h->thread = both ? second : first;
    return true;
}

static bool scan_cpu(struct str word, struct sample_header *h)
{
    int64_t number;
    struct str rest = word;
    if (!scan_literal(&rest, "[") || !scan_int(&rest, &number) || !str_is(rest, "]"))
        return false;
    h->cpu = (struct str){word.ptr + 1, word.len - 2};
    while (h->cpu.len > 1 && h->cpu.ptr[0] == '0')
        h->cpu = str_tail(h->cpu, 1);
    return true;
}

static bool scan_time(struct str word, struct sample_header *h)
{
    int64_t whole;
    if (!scan_int(&word, &whole) || !scan_literal(&word, "."))
        return false;
    double seconds = (double)whole;
    for (double place = 1; word.len && is_digit(word.ptr[0]); word = str_tail(word, 1)) {
        place /= 10;
        seconds += place * (word.ptr[0] - '0');
    }
    h->seconds = seconds;
    h->has_time = str_is(word, ":");
    return h->has_time;
}

static bool scan_period(struct str word, struct sample_header *h)
{
    h->has_period = is_digit(word.ptr[0]) && str_to_int(word, &h->period);
    return h->has_period;
}

static bool scan_event(struct str word, struct sample_header *h)
{
    if (word.len < 2 || !str_ends(word, ":") || (is_digit(word.ptr[0]) && text_has(word, ".")))
        return false;
    h->event = str_head(word, word.len - 1);
    return true;
}

/* The command may hold blanks and numbers, so the fields are tried after each of its words. */
static bool parse_header(struct str line, struct sample_header *h)
{
    static bool (*const fields[])(struct str, struct sample_header *) = {
        scan_ids, scan_cpu, scan_time, scan_period, scan_event};
    struct str word;
    struct str after_command = line;
    for (int i = 0; i < MAX_COMMAND_WORDS && scan_word(&after_command, &word); i++) {
        *h = (struct sample_header){.command =
                                        str_trim(str_head(line, line.len - after_command.len)),
                                    .rest = after_command};
        for (size_t j = 0; j < COUNT_OF(fields); j++) {
            struct str rest = h->rest;
            if (scan_word(&rest, &word) && fields[j](word, h))
                h->rest = rest;
        }
        /* With no event after it, a number that text follows is an address. */
        h->has_period = h->has_period && (h->event.len || h->rest.len == 0);
        if (h->has_time || (h->thread.len && h->event.len))
            return true;
    }
    return false;
}

/* Reads "7f3a memcpy+0x10 (/lib/libc.so.6)". Only an indented line may lack the binary. */
static bool parse_frame(struct str line, bool indented, struct perf_frame *f)
{
    if (!scan_hex(&line, &f->address) || (line.len && !is_blank(line.ptr[0])))
        return false;
    bool has_binary = split_note(str_trim(line), &f->symbol, &f->binary);
    f->symbol = symbol_without_offset(f->symbol);
    return has_binary || indented;
}

bool perf_sniff(struct str head)
{
    enum {
        LINES_TRIED = 20 /* perf's warnings may come first */
    };
    bool after_header = false;
    int tried = 0;
    for (struct str line; tried < LINES_TRIED && head_next_line(&head, &line);) {
        struct sample_header h;
        struct perf_frame f;
        if (after_header && parse_frame(line, is_blank(line.ptr[0]), &f))
            return true;
        if (str_starts(line, "#"))
            continue;
        tried++;
        after_header = parse_header(line, &h);
        if (after_header && h.has_time && h.thread.len && h.event.len)
            return true;
    }
    return false;
}

static void add_frame(struct perf *p, const struct perf_frame *f)
{
    struct draft *d = p->d;
    struct pending_frame pending = {
        .address = f->address, .mapping = ID_NONE, .inlined = str_is(f->binary, "inlined")};
    if (!str_is(f->symbol, "[unknown]"))
        pending.name = builder_string(d->builder, f->symbol);
    if (f->binary.len && !pending.inlined && !str_is(f->binary, "[unknown]")) {
        uint32_t file = builder_string(d->builder, f->binary);
        pending.mapping = numbering_add(&p->binaries, file);
        /* perf has looked for names already, and does not say where the file was mapped. */
        if (pending.mapping == d->mappings.len)
            vec_push(&d->mappings, (struct mapping){.file = file, .has_functions = true});
    }
    if (reading_check_depth(d->reading, p->frames.len + 1))
        vec_push(&p->frames, pending);
}

/* With -F +srcline, "file.c:12" or "binary[address]" follows a frame. */
static bool read_source_line(struct perf *p, struct str line)
{
    struct str place;
    struct str note;
    struct str file;
    if (p->frames.len == 0 || !is_blank(line.ptr[0]))
        return false;
    struct pending_frame *f = &vec_last(&p->frames);
    split_note(str_trim(line), &place, &note);
    f->inlined |= str_is(note, "inlined");
    if (!split_file_line(place, &file, &f->line))
        return str_ends(place, "]");
    f->file = f->line ? builder_string(p->d->builder, file) : 0;
    return true;
}

static uint32_t function_of(struct perf *p, const struct pending_frame *f)
{
    /* Copies, since adding a string may move the others. */
    p->name.len = p->file.len = 0;
    buf_add(&p->name, profile_string(builder_peek(p->d->builder), f->name));
    buf_add(&p->file, profile_string(builder_peek(p->d->builder), f->file));
    struct str name = buf_str(&p->name);
    bool mangled = str_starts(name, "_Z") || str_starts(name, "_R");
    return draft_function(p->d, name, mangled, buf_str(&p->file), 0);
}

static void end_sample(struct perf *p)
{
    struct draft *d = p->d;
    if (!p->in_sample)
        return;
    for (size_t i = 0; i < p->frames.len; i++) {
        const struct pending_frame *f = &p->frames.at[i];
        if (f->name)
            vec_push(&p->inlined, (struct frame){.function = function_of(p, f), .line = f->line});
        if (f->inlined && i + 1 < p->frames.len && f[1].address == f->address && f[1].name)
            continue;
        draft_push(d, draft_location(d, f->address, f->mapping, p->inlined.at, p->inlined.len));
        p->inlined.len = 0;
    }
    uint32_t sample = draft_sample(d);
    draft_add(d, sample, p->column, (struct amount){.whole = p->weight});
    if (sample == p->counts.len)
        vec_push(&p->counts, 0);
    p->counts.at[sample]++;
    p->frames.len = 0;
    p->in_sample = false;
}

static void start_sample(struct perf *p, const struct sample_header *h)
{
    struct draft *d = p->d;
    struct str event = h->event.len ? h->event : h->has_period ? STR("events") : STR("samples");
    uint32_t name = builder_string(d->builder, event);
    p->column = numbering_add(&p->events, name);
    if (p->column == d->columns.len) {
        bool timed = str_starts(event, "cpu-clock") || str_starts(event, "task-clock");
        uint32_t unit = draft_string(d, timed && h->has_period ? "nanoseconds" : "count");
        vec_push(&d->columns, (struct value_type){name, unit});
    }
    if (h->has_time) {
        p->first_seconds = MIN(p->first_seconds, h->seconds);
        p->last_seconds = MAX(p->last_seconds, h->seconds);
    }
    p->in_sample = true;
    p->has_periods |= h->has_period;
    p->weight = h->has_period ? h->period : 1;
    draft_label(d, STR("command"), h->command);
    draft_label(d, STR("pid"), h->pid);
    draft_label(d, STR("thread"), h->thread);
    draft_label(d, STR("cpu"), h->cpu);
    struct perf_frame f;
    p->frame_from_header = parse_frame(h->rest, false, &f);
    if (p->frame_from_header)
        add_frame(p, &f);
}

static bool read_line(struct perf *p, struct str line)
{
    struct sample_header h;
    struct perf_frame f;
    bool indented = is_blank(line.ptr[0]);
    if (line.ptr[0] == '\t' && parse_frame(line, true, &f)) {
        /* Most lines are these, and none of them is a header. */
    } else if (parse_header(line, &h)) {
        end_sample(p);
        if (!str_starts(h.event, "PERF_RECORD_") && !scan_literal(&h.rest, "PERF_RECORD_"))
            start_sample(p, &h);
        return true;
    } else if (!parse_frame(line, indented, &f)) {
        return read_source_line(p, line);
    }
    if (!p->in_sample)
        return false;
    if (p->frame_from_header) /* the call chain starts with it again */
        p->frames.len = 0;
    p->frame_from_header = false;
    add_frame(p, &f);
    return true;
}

/* Beside a single event, the number of samples tells how far its figures can be trusted. */
static void finish_columns(struct perf *p)
{
    struct draft *d = p->d;
    if (d->columns.len == 0)
        draft_column(d, "samples", "count");
    builder_info(d->builder)->default_type = d->columns.at[0].type;
    if (d->columns.len > 1 || !p->has_periods)
        return;
    uint32_t column = draft_column(d, "samples", "count");
    for (uint32_t i = 0; i < p->counts.len; i++)
        draft_add(d, i, column, (struct amount){.whole = p->counts.at[i]});
}

void perf_read(struct text_lines *lines, struct draft *d)
{
    struct perf p = {.d = d, .first_seconds = 0x1p63};
    for (struct str line; lines_next(lines, &line);) {
        if (line.ptr[0] == '#' || read_line(&p, line))
            continue;
        /* The frames under a header that cannot be read are not the last sample's. */
        if (lines->after_blank)
            end_sample(&p);
        lines_skip(lines);
    }
    end_sample(&p);
    finish_columns(&p);
    draft_lead_with_program(d);
    double duration_ns = (p.last_seconds - p.first_seconds) * 1e9;
    if (duration_ns > 0 && duration_ns < 0x1p62)
        builder_info(d->builder)->duration_ns = (int64_t)(duration_ns + 0.5);
    numbering_release(&p.events);
    numbering_release(&p.binaries);
    vec_release(&p.frames);
    vec_release(&p.inlined);
    vec_release(&p.counts);
    buf_release(&p.name);
    buf_release(&p.file);
}

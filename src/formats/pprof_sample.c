#include "pprof_sample.h"

#include "wire.h"

enum sample_field {
    SAMPLE_LOCATION_ID = 1,
    SAMPLE_VALUE = 2,
    SAMPLE_LABEL = 3,
};

/* Extends `view` by `piece`, copying only if the two are not adjacent. */
static void join(struct str *view, struct buf *pieces, struct str piece)
{
    if (view->len == 0) {
        *view = piece;
    } else if (pieces->len == 0 && view->ptr + view->len == piece.ptr) {
        view->len += piece.len;
    } else {
        if (pieces->len == 0)
            buf_add(pieces, *view);
        buf_add(pieces, piece);
        *view = buf_str(pieces);
    }
}

/* One number or a packed run of them. A run must not end inside a number. */
static bool holds_varints(const struct wire_field *field)
{
    struct str run = field->bytes;
    return field->type == WIRE_VARINT ||
           (field->type == WIRE_BYTES && (run.len == 0 || (uint8_t)run.ptr[run.len - 1] < 0x80));
}

static bool add_values(weight_vec *values, struct str run)
{
    while (run.len) {
        uint64_t value;
        if (wire_varint(&run, &value) != WIRE_OK)
            return false;
        vec_push(values, (int64_t)value);
    }
    return true;
}

bool raw_sample_split(struct raw_sample *sample, struct str record)
{
    sample->stack = sample->labels = STR("");
    sample->values.len = sample->stack_pieces.len = sample->label_pieces.len = 0;
    while (record.len) {
        const char *start = record.ptr;
        struct wire_field field;
        if (wire_next(&record, &field) != WIRE_OK)
            return false;
        if (field.number == SAMPLE_LABEL) {
            if (field.type != WIRE_BYTES)
                return false;
            join(&sample->labels, &sample->label_pieces,
                 (struct str){start, (size_t)(record.ptr - start)});
        } else if (field.number == SAMPLE_LOCATION_ID) {
            if (!holds_varints(&field))
                return false;
            join(&sample->stack, &sample->stack_pieces, field.bytes);
        } else if (field.number == SAMPLE_VALUE) {
            if (!holds_varints(&field) || !add_values(&sample->values, field.bytes))
                return false;
        }
    }
    return true;
}

void raw_sample_release(struct raw_sample *sample)
{
    vec_release(&sample->values);
    buf_release(&sample->stack_pieces);
    buf_release(&sample->label_pieces);
}

bool raw_stack_decode(struct str stack, uint64_t *ids, size_t *count)
{
    /* Free of branches on the data: ids of one, two and three bytes come in no order. */
    size_t found = 0;
    uint64_t sum = 0;
    unsigned shift = 0;
    bool too_long = false;
    for (size_t i = 0; i < stack.len; i++) {
        uint64_t byte = (uint8_t)stack.ptr[i];
        uint64_t more = byte >> 7;
        too_long |= shift >= 7 * VARINT_MAX_BYTES;
        sum |= (byte & 0x7f) << (shift & 63);
        ids[found] = sum;
        found += 1 - more;
        sum &= -more;
        shift = (shift + 7) & (unsigned)-more;
    }
    *count = found;
    return !too_long && shift == 0;
}

bool raw_label_next(struct str *labels, struct raw_label *label)
{
    struct wire_field field;
    if (wire_next(labels, &field) != WIRE_OK)
        return false;
    int64_t by_number[5] = {0};
    for (struct str body = field.bytes; body.len;) {
        if (wire_next(&body, &field) != WIRE_OK)
            return false;
        if (field.number >= COUNT_OF(by_number))
            continue;
        if (field.type != WIRE_VARINT)
            return false;
        by_number[field.number] = (int64_t)field.value;
    }
    *label = (struct raw_label){by_number[1], by_number[2], by_number[3], by_number[4]};
    return true;
}

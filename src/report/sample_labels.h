/* The labels of one sample as text, in each of pprof's spellings. */
#ifndef PROFTOP_REPORT_SAMPLE_LABELS_H
#define PROFTOP_REPORT_SAMPLE_LABELS_H

#include "proftop/engine/engine.h"

enum label_style {
    LABELS_TRACES, /* "    tenant:  acme" and "     bytes:  4kB" */
    LABELS_RAW,    /* "tenant:[acme]" and "bytes:[4096]" */
    LABELS_DRAWN,  /* "tenant:acme" and "4kB"; without other numbers, and the base's mark */
};

struct sample_labels {
    const struct engine *engine; /* says which keys are shown */
    const struct profile *profile;
    enum label_style style;
    struct arena arena;
    str_vec items; /* one for each key, sorted and not escaped */
};

/* Replaces `items` with the labels of a set that are numbers, or with those that are not. */
void sample_labels_collect(struct sample_labels *l, uint32_t label_set, bool numbers);
void sample_labels_release(struct sample_labels *l);

#endif

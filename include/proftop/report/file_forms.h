/* What the ending of a file's name says that it holds. */
#ifndef PROFTOP_REPORT_FILE_FORMS_H
#define PROFTOP_REPORT_FILE_FORMS_H

#include "proftop/report/report.h"

struct file_form {
    const char *ending;
    enum report_kind kind; /* REPORT_NONE if any report will do */
    enum report_format format;
    const char *what;
    bool offered; /* by Tab */
};

/* Ends with a row that has no ending. The first is plain text. */
extern const struct file_form file_forms[];

/* NULL if no ending fits. */
const struct file_form *file_form_of(struct str name);
/* True for the name of a picture or a document that no report makes. */
bool file_form_is_foreign(struct str name);
/* Warns if a program that goes by the name of the report's file could not read it. */
void file_form_note(const struct report_options *o, struct buf *notes);

#endif

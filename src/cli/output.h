/* Where results go. */
#ifndef PROFTOP_CLI_OUTPUT_H
#define PROFTOP_CLI_OUTPUT_H

#include "proftop/report/report.h"

bool write_standard_output(struct str bytes, struct error *err);
/* Whole or not at all, and never over one of the workspace's inputs. */
enum report_outcome output_write_file(const struct workspace *w, const char *path,
                                      struct file_content content, struct error *err);

#endif

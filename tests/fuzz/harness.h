/* What the fuzz targets share. No input can make them write a file, run a program or connect. */
#ifndef PROFTOP_TESTS_FUZZ_HARNESS_H
#define PROFTOP_TESTS_FUZZ_HARNESS_H

#include "proftop/ui/ui.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Ends the run, which makes libFuzzer keep the input. */
void require(bool holds, const char *what);
/* A failure must name its cause and the next step. */
void require_explained(const struct error *err);

/* The linker sends the product's calls of file_read(), proc_read() and http_run() to stand-ins,
 * which answer with these bytes. */
void harness_answer_with(struct str bytes);

/* NULL if the bytes are refused. */
struct profile *harness_load(struct str bytes);
/* One of the project's own files, loaded once. The paths are relative to the top of the tree. */
const struct profile *harness_profile(const char *path);

struct session {
    struct workspace workspace;
    struct settings settings;
    struct ui *ui; /* NULL until session_open_screen() succeeds */
    struct canvas canvas;
};

void session_init(struct session *s, const struct profile *p);
/* Runs the report of the settings, and checks that its text is safe for a terminal. */
void session_report(struct session *s);
bool session_open_screen(struct session *s, int width, int height, enum charset charset);
/* Draws, and checks that each row is whole and safe. */
void session_draw(struct session *s);
void session_release(struct session *s);

#endif

/* The explorer: keys go in and a canvas comes out. It knows no terminal. */
#ifndef PROFTOP_UI_UI_H
#define PROFTOP_UI_UI_H

#include "proftop/report/report.h"
#include "proftop/ui/canvas.h"

/* What the : prompt needs from the layer that owns the flags and the files. */
struct ui_host {
    /* Applies one line to `settings`, whose new strings go in `arena`. */
    bool (*parse_command)(const struct workspace *w, struct str line, struct settings *settings,
                          struct arena *arena, struct error *err);
    /* Appends the whole lines that `line` could become. */
    void (*complete)(const struct workspace *w, struct str line, struct arena *arena, str_vec *out);
    bool (*file_exists)(const char *path);
    bool (*write_file)(const struct workspace *w, const char *path, struct str bytes,
                       struct error *err);
    /* Gives the workspace a new engine, whose profile has this base. */
    bool (*open_base)(void *context, const char *path, struct buf *notes, struct error *err);
    void *context;
};

struct ui;

/* Borrows the workspace, the host and the strings of `settings`. Fails on a bad query. */
struct ui *ui_new(const struct workspace *w, const struct ui_host *host,
                  const struct settings *settings, struct error *err);
void ui_free(struct ui *ui);

/* Call this before the first key. */
void ui_resize(struct ui *ui, int width, int height, enum charset charset);
/* Shows lines of text until the next key. */
void ui_notify(struct ui *ui, struct str notes);
void ui_say_error(struct ui *ui, const struct error *err);
/* Heavy work waits until a later key or ui_draw() needs it, so apply all pending keys first. */
void ui_key(struct ui *ui, uint32_t key);

/* True while keys go to a prompt. Ctrl-C then cancels it, and must arrive as a key. */
bool ui_is_prompting(const struct ui *ui);

enum mouse_event {
    MOUSE_CLICK,
    MOUSE_WHEEL_UP,
    MOUSE_WHEEL_DOWN,
};

void ui_mouse(struct ui *ui, enum mouse_event event, int x, int y);
void ui_draw(struct ui *ui, struct canvas *canvas);

/* What only a terminal can do. */
struct ui_requests {
    bool mouse; /* stays as set; the terminal layer clears each of the others as it acts */
    bool quit, repaint;
    struct buf edit_path; /* open this in the user's editor */
    int64_t edit_line;
    struct buf clipboard;
};

struct ui_requests *ui_requests(struct ui *ui);
/* `notify` is called before work that is long enough for a person to wait on. */
void ui_on_long_work(struct ui *ui, void (*notify)(void *context), void *context);
/* Reads source files again. */
void ui_files_changed(struct ui *ui);

#endif

/* The explorer: keys go in and a canvas comes out. It knows no terminal. */
#ifndef PROFTOP_UI_UI_H
#define PROFTOP_UI_UI_H

#include "proftop/report/report.h"
#include "proftop/ui/canvas.h"
#include "proftop/ui/catalog.h"

enum order_kind {
    ORDER_AGAIN, /* read or fetch the same sources */
    ORDER_GC,    /* change the GC estimate to `gc` */
    ORDER_BASE,  /* open `path` as the base */
    ORDER_ENTRY, /* open the catalog's `entry`, and `base_entry` unless that is negative */
    ORDER_STOP,  /* abandon a fetch that a key began */
};

/* A wish for another profile. */
struct ui_order {
    enum order_kind kind;
    struct gc_settings gc;
    const char *path;
    int entry, base_entry;
};

/* What the explorer needs from the layer that owns the flags and the files. */
struct ui_host {
    /* Applies one line to `settings`, whose new strings go in `arena`. */
    bool (*parse_command)(const struct workspace *w, struct str line, struct settings *settings,
                          struct arena *arena, struct error *err);
    /* Appends the whole lines that `line` could become. */
    void (*complete)(const struct workspace *w, struct str line, struct arena *arena, str_vec *out);
    bool (*file_exists)(const char *path);
    enum report_outcome (*write_file)(const struct workspace *w, const char *path,
                                      struct file_content content, struct error *err);
    /* Unless it fails, ui_adopt() is called before it returns or, after a fetch, later. */
    bool (*order)(void *context, const struct ui_order *order, struct error *err);
    /* Lists what is beside the source. The catalog lasts until the next call. */
    const struct catalog *(*list)(void *context, struct error *err);
    void (*describe_entry)(void *context, int entry);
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
/* The workspace has a new engine, as such an order asked. The old one must still be alive. */
void ui_adopt(struct ui *ui, enum order_kind kind);
/* A few words on a fetch that is under way or has failed; empty for none. They stay in view. */
void ui_set_activity(struct ui *ui, struct str text, bool failed);
/* Takes back an error or a warning that has been overtaken. */
void ui_forget_trouble(struct ui *ui);
/* Shows the list of profiles. */
bool ui_pick(struct ui *ui, struct error *err);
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
/* Does one slice of the heavy work for the next ui_draw(). False if none was left. */
bool ui_work_ahead(struct ui *ui);
/* What holds up the keys. */
enum long_work {
    WORK_SLICE, /* one of many, so the clock can tell when a person has begun to wait */
    WORK_WHOLE, /* likely to outlast a frame, and with no further call until it ends */
};

/* `notify` is called before such work, wherever it is done. It must not use the ui. */
void ui_on_long_work(struct ui *ui, void (*notify)(void *context, enum long_work work),
                     void *context);
/* For work that the engine does not announce itself. */
void ui_announce_work(struct ui *ui, enum long_work work);
/* The same for a slice, as a callback. */
void ui_announce_slice(void *ui);
/* The same for one unbroken pass over so many samples or label values. */
void ui_announce_pass(struct ui *ui, size_t items);
/* Reads source files again. */
void ui_files_changed(struct ui *ui);

#endif

/* Waits for the terminal, applies every key that has come, and then draws once. */
#include <errno.h>
#include <poll.h>
#include <signal.h>

#include "proftop/term/term.h"

#include "editor.h"
#include "input.h"
#include "paint.h"
#include "tty.h"

struct loop {
    struct tty tty;
    struct palette palette;
    struct canvas canvas;
    struct ui *ui;
    bool mouse, typing;
};

static void say_working(void *context)
{
    (void)context;
    paint_note(" working ");
}

static void edit(struct loop *l, struct ui_requests *requests)
{
    struct error err;
    endwin();
    if (!editor_run(l->tty.fd, buf_cstr(&requests->edit_path), requests->edit_line, &err))
        ui_say_error(l->ui, &err);
    requests->edit_path.len = 0;
    ui_files_changed(l->ui);
    refresh();
}

static void serve_requests(struct loop *l)
{
    struct ui_requests *requests = ui_requests(l->ui);
    if (requests->mouse != l->mouse)
        tty_set_mouse(l->mouse = requests->mouse);
    if (ui_is_prompting(l->ui) != l->typing)
        tty_set_typing(&l->tty, l->typing = !l->typing);
    if (requests->repaint)
        clearok(curscr, TRUE);
    requests->repaint = false;
    if (requests->clipboard.len)
        tty_copy(&l->tty, buf_str(&requests->clipboard));
    requests->clipboard.len = 0;
    if (requests->edit_path.len)
        edit(l, requests);
}

/* False once the terminal is gone. Curses cannot tell: it would return ERR for ever. */
static bool wait_for_input(int fd, const struct term_waker *waker, const sigset_t *while_waiting)
{
    struct pollfd fds[] = {{.fd = fd, .events = POLLIN}, {.fd = waker->fd, .events = POLLIN}};
    if (ppoll(fds, COUNT_OF(fds), NULL, while_waiting) < 0)
        return errno == EINTR;
    if (fds[1].revents)
        waker->serve(waker->context);
    return !(fds[0].revents & (POLLHUP | POLLERR | POLLNVAL));
}

bool term_run(struct ui *ui, enum charset charset, const struct term_waker *waker,
              struct error *err)
{
    struct loop l = {.ui = ui};
    if (!tty_open(&l.tty, err))
        return error_what(err, "cannot open the screen");
    palette_init(&l.palette);
    input_init();
    ui_on_long_work(ui, say_working, NULL);

    /* A resize is let in only while waiting, so that none can slip by just before the wait. */
    sigset_t resize;
    sigset_t usual;
    sigemptyset(&resize);
    sigaddset(&resize, SIGWINCH);
    pthread_sigmask(SIG_BLOCK, &resize, &usual);
    const struct ui_requests *requests = ui_requests(ui);
    do {
        do {
            ui_resize(ui, COLS, LINES, charset);
            serve_requests(&l);
        } while (!requests->quit && input_deliver(ui));
        if (requests->quit)
            break;
        ui_draw(ui, &l.canvas);
        paint(&l.palette, &l.canvas);
    } while (wait_for_input(l.tty.fd, waker, &usual));
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (l.typing)
        tty_set_typing(&l.tty, false);
    canvas_release(&l.canvas);
    tty_close(&l.tty);
    return true;
}

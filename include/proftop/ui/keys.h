/* Keys as numbers, and Vim's notation for them. */
#ifndef PROFTOP_UI_KEYS_H
#define PROFTOP_UI_KEYS_H

#include "proftop/base/error.h"
#include "proftop/base/vec.h"

/* A key is a Unicode character, a control code, or one of these. */
enum key {
    UI_KEY_TAB = '\t',
    UI_KEY_ENTER = '\r',
    UI_KEY_ESCAPE = 0x1b,
    UI_KEY_BACKSPACE = 0x7f,
    UI_KEY_UP = 0x110000,
    UI_KEY_DOWN,
    UI_KEY_LEFT,
    UI_KEY_RIGHT,
    UI_KEY_HOME,
    UI_KEY_END,
    UI_KEY_PAGE_UP,
    UI_KEY_PAGE_DOWN,
    UI_KEY_DELETE,
    UI_KEY_BACK_TAB,
};

#define UI_KEY_CONTROL(letter) ((uint32_t)(letter)&0x1f)

/* Appends the keys of a script such as "jj<Enter><C-d>". */
bool keys_parse(struct str script, id_vec *keys, struct error *err);
/* Adds the key's name for people: "j", "Enter", "Ctrl-D". */
void key_describe(uint32_t key, struct buf *out);

#endif

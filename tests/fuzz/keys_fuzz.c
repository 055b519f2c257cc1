/* Key sequences, clicks and resizes. The first byte picks the profile, and the rest is a script as
 * for -keys, in which a few rare characters stand for what is not a key. */
#include "proftop/profile/merge.h"
#include "proftop/ui/keys.h"

#include "harness.h"

static const struct profile *pick_profile(uint8_t choice)
{
    static const char *const paths[] = {
        "testdata/formats/perf-chains.txt",    "testdata/formats/go-goroutine.txt",
        "testdata/formats/two-columns.folded", "testdata/cases/label-numeric.pb.gz",
        "testdata/cases/control-bytes.pb.gz",  "testdata/cases/negative.pb.gz",
        "testdata/cases/no-samples.pb.gz",     "testdata/cases/recursion.pb.gz",
        "testdata/cases/big-sums.pb.gz",       "testdata/tenantd/r1/goroutine.pb.gz",
        "testdata/tenantd/r1/heap.pb.gz",
    };
    static struct profile *pair;
    size_t index = choice % (COUNT_OF(paths) + 1);
    if (index < COUNT_OF(paths))
        return harness_profile(paths[index]);
    struct error err;
    if (!pair)
        pair = merge_pair(harness_profile("testdata/cases/label-awkward.pb.gz"),
                          harness_profile("testdata/cases/label-prefix.pb.gz"), &err);
    require(pair != NULL, "the two cases can be compared");
    return pair;
}

static void play(struct session *s, const id_vec *keys)
{
    for (size_t i = 0; i < keys->len && !ui_requests(s->ui)->quit; i++) {
        uint32_t key = keys->at[i];
        if ((key == '`' || key == '@') && i + 2 < keys->len) {
            int x = (int)(keys->at[++i] % 200);
            int y = (int)(keys->at[++i] % 48);
            if (key == '`')
                ui_resize(s->ui, x + 1, y + 1, x % 4 ? CHARSET_UTF8 : CHARSET_ASCII);
            else
                ui_mouse(s->ui, (enum mouse_event)(i % 3), x, y);
        } else if (key == ';') { /* other keys are typed ahead */
            session_draw(s);
        } else {
            ui_key(s->ui, key);
        }
    }
    session_draw(s);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    id_vec keys = {0};
    struct error err;
    if (size && keys_parse((struct str){(const char *)data + 1, size - 1}, &keys, &err)) {
        struct session s;
        harness_answer_with(STR("package main\n\nfunc main() {\n\twork(\"\x1b東\")\n}\n"));
        session_init(&s, pick_profile(data[0]));
        require(session_open_screen(&s, 80, 24, CHARSET_UTF8), "the screen opens");
        play(&s, &keys);
        session_release(&s);
    }
    vec_release(&keys);
    return 0;
}

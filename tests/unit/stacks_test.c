/* Stacks as a prefix tree, against plain lists. */
#include "proftop/profile/builder.h"

#include "check.h"

enum {
    LOCATIONS = 6,
    DEEPEST = 12,
};

/* Leaf first. Most have the root end of an earlier one. */
static void random_stacks(struct random *r, struct lists *out)
{
    lists_close(out);
    for (uint32_t count = random_below(r, 400); count > 0; count--) {
        uint32_t stack[DEEPEST];
        const size_t depth = random_below(r, DEEPEST + 1);
        struct ids earlier = lists_get(out, random_below(r, lists_count(out)));
        const size_t shared = random_one_in(r, 2) ? earlier.len : random_below(r, earlier.len + 1);
        for (size_t i = 1; i <= depth; i++)
            stack[depth - i] =
                i <= shared ? earlier.at[earlier.len - i] : random_below(r, LOCATIONS);
        lists_add(out, (struct ids){stack, depth});
    }
}

/* With a sample for each of `stacks`. */
static struct profile *profile_of(const struct lists *stacks)
{
    const uint32_t count = lists_count(stacks);
    struct builder *b = builder_new();
    struct ids *views = mem_alloc(count, sizeof *views);
    uint32_t *ids = mem_alloc(count, sizeof *ids);
    builder_name_column(b, 0, (struct value_type){0});
    for (uint32_t i = 0; i < count; i++)
        views[i] = lists_get(stacks, i);
    builder_intern_stacks(b, views, count, ids);
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(builder_intern_stack(b, views[i]), ids[i]);
        builder_add_sample(b, ids[i], builder_intern_label_set(b, (struct ids){0}), &(int64_t){1},
                           1);
    }
    free(views);
    free(ids);
    struct error err;
    return builder_finish(b, &err);
}

static void assert_stored_once(const struct profile *p, const struct lists *stacks)
{
    struct intern wholes = {0};
    struct intern prefixes = {0};
    id_vec room = {0};
    for (uint32_t i = 0; i < lists_count(stacks); i++) {
        struct ids given = lists_get(stacks, i);
        struct ids kept = profile_stack(p, p->sample_stacks.at[i], &room);
        assert_int_equal(kept.len, given.len);
        intern_add(&wholes, (struct str){(const char *)given.at, given.len * sizeof *given.at});
        for (size_t j = 0; j < given.len; j++) {
            assert_int_equal(kept.at[j], given.at[j]);
            assert_int_equal(prefix_lists_item(&p->stacks, p->sample_stacks.at[i],
                                               (uint32_t)(given.len - 1 - j)),
                             given.at[j]);
            intern_add(&prefixes, (struct str){(const char *)(given.at + j),
                                               (given.len - j) * sizeof *given.at});
        }
    }
    assert_int_equal(profile_stack_count(p), intern_count(&wholes));
    assert_int_equal(p->stacks.tails.len, intern_count(&prefixes));
    intern_release(&wholes);
    intern_release(&prefixes);
    vec_release(&room);
}

static void assert_passes_true(const struct prefix_lists *l, struct random *r)
{
    const uint32_t count = prefix_lists_count(l);
    const uint32_t first = random_below(r, count + 1);
    const uint32_t end = first + random_below(r, count - first + 1);
    uint8_t marks[LOCATIONS] = {0};
    uint64_t sums[LOCATIONS] = {0};
    uint8_t *marked = mem_alloc(count, 1);
    int64_t *weights = mem_alloc(count, sizeof *weights);
    marks[random_below(r, LOCATIONS)] = true;
    for (uint32_t i = first; i < end; i++)
        weights[i] = (int64_t)random_below(r, 3) - 1;
    prefix_lists_mark(l, marks, marked);
    prefix_lists_spread(l, weights, first, end, sums);
    id_vec list = {0};
    for (uint32_t i = 0; i < count; i++) {
        bool any = false;
        prefix_lists_advance(l, i, &list);
        for (size_t j = 0; j < list.len; j++) {
            any = any || marks[list.at[j]];
            sums[list.at[j]] -= (uint64_t)weights[i];
        }
        assert_int_equal(marked[i], any);
    }
    for (size_t i = 0; i < LOCATIONS; i++)
        assert_int_equal(sums[i], 0);
    vec_release(&list);
    free(marked);
    free(weights);
}

TEST(each_prefix_is_stored_once_and_passes_see_whole_stacks)
{
    for (uint64_t seed = 1; seed <= 300; seed++) {
        struct random r = {seed};
        struct lists stacks = {0};
        random_stacks(&r, &stacks);
        struct profile *p = profile_of(&stacks);
        assert_stored_once(p, &stacks);
        assert_passes_true(&p->stacks, &r);
        lists_release(&stacks);
        profile_free(p);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_prefix_is_stored_once_and_passes_see_whole_stacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

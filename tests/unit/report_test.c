#include <math.h>

#include "proftop/report/flame.h"
#include "proftop/report/noise.h"

#include "naive.h"

/* Checks the boxes below the one at `index`, which must stand for all its children's weight. */
static void assert_children_true(const struct flame_graph *g, const flame_boxes *boxes,
                                 size_t index, double cells_per_unit)
{
    const struct flame_box *parent = &boxes->at[index];
    struct branch branch = tree_open(g->tree, parent->branch);
    int64_t left = 0;
    for (uint32_t i = 0; i < branch.child_count; i++)
        left += flame_size(g, branch.first_child + i);
    int edge = parent->left;
    for (const struct flame_box *box = parent + 1; box < boxes->at + boxes->len; box++) {
        if ((box->narrow_count ? box->branch : tree_branch(g->tree, box->branch).parent) !=
            parent->branch)
            continue;
        left -= box->size;
        assert_true(box->left < box->right && box->right <= parent->right);
        assert_true(box->left == edge || (box->narrow_count && box->left == edge - 1));
        assert_true(fabs(box->right - box->left - (double)box->size * cells_per_unit) <= 1);
        edge = box->right;
    }
    assert_int_equal(left, 0);
}

TEST(flame_widths_are_true_and_nothing_is_lost)
{
    size_t remainders = 0;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        struct random r = {seed};
        struct profile *p = naive_random_profile(&r);
        struct engine *e = engine_new(p);
        struct flame_graph g = {e, engine_selection(e),
                                engine_tree(e, (struct tree_shape){seed & 1, seed & 2})};
        int width = 1 + (int)random_below(&r, 200);
        flame_boxes boxes = {0};
        flame_lay_out(&g, TREE_ROOT, width, &boxes);
        for (size_t i = 0; i < boxes.len; i++) {
            remainders += boxes.at[i].narrow_count > 0;
            if (!boxes.at[i].narrow_count)
                assert_children_true(&g, &boxes, i, width / (double)flame_size(&g, TREE_ROOT));
        }
        vec_release(&boxes);
        engine_free(e);
        profile_free(p);
    }
    assert_true(remainders > 50);
}

TEST(intervals_agree_with_exact_poisson_limits)
{
    /* For 8 events the exact limits are 3.454 and 15.763; for 100, 81.364 and 121.627. */
    struct interval few = noise_interval(8000, 8);
    struct interval many = noise_interval(100000, 100);
    assert_in_range(few.low, 3440, 3470);
    assert_in_range(few.high, 15750, 15780);
    assert_in_range(many.low, 81350, 81380);
    assert_in_range(many.high, 121610, 121640);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flame_widths_are_true_and_nothing_is_lost),
        cmocka_unit_test(intervals_agree_with_exact_poisson_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

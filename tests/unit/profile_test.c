#include "proftop/profile/names.h"
#include "proftop/profile/units.h"

#include "check.h"

static void assert_prints(int64_t value, const char *from, const char *to, const char *expected)
{
    assert_string_equal(unit_format(value, str_of(from), str_of(to)).text, expected);
}

TEST(values_print_as_in_pprof)
{
    assert_prints(1572864, "bytes", "auto", "1.50MB");
    assert_prints(10000000, "nanoseconds", "auto", "10ms");
    assert_prints(-7200, "Seconds", "minimum", "-2hrs");
    assert_prints(1, "ns", "s", "0");
    assert_prints(2048, "bytes", "ms", "2048B");
    assert_prints(5, "count", "widgets", "5widgets");
    assert_prints(5, "count", "auto", "5");
    assert_prints(INT64_MAX, "ns", "ns", "9223372036854775807ns");
}

TEST(estimates_have_three_digits)
{
    const struct unit *ns = unit_find(STR("ns"));
    assert_string_equal(unit_format_rounded(2607377.5, ns).text, "2.61ms");
    assert_string_equal(unit_format_rounded(601696, ns).text, "602us");
    assert_string_equal(unit_format_rounded(0.25, ns).text, "0.25ns");
}

TEST(quantities_compare_exactly_across_units)
{
    struct quantity a = {0};
    struct quantity b = {0};
    assert_true(quantity_parse(STR("2kb"), &a) && quantity_parse(STR("2049b"), &b));
    assert_int_equal(quantity_compare(a, b), -1);
    assert_true(quantity_parse(STR("9223372036854775807pb"), &a));
    assert_int_equal(quantity_compare(b, a), -1);
    assert_false(quantity_parse_strict(STR("2furlongs"), &a));
}

TEST(names_come_apart_at_the_right_places)
{
    assert_text(name_without_path(STR("net/http.(*conn).serve")), "http.(*conn).serve");
    assert_text(name_without_path(STR("a.b/kv.Map[a.b/kv.Item]")), "kv.Map[a.b/kv.Item]");
    assert_text(name_package(STR("example.com/kv.Get.func1")), "example.com/kv");
    assert_text(name_package(STR("mesh::Grid::at")), "mesh");
    assert_text(name_package(STR("load (cfg.py:12)")), "");
    assert_text(name_simplified(STR(".(anonymous namespace)::f::operator()(int)")),
                "(anonymous namespace)::f::operator()");
    assert_true(name_is_runtime(STR("internal/runtime/maps.Get")));
    assert_false(name_is_runtime(STR("runtimeish.Get")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_print_as_in_pprof),
        cmocka_unit_test(estimates_have_three_digits),
        cmocka_unit_test(quantities_compare_exactly_across_units),
        cmocka_unit_test(names_come_apart_at_the_right_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

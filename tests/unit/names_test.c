#include "proftop/profile/names.h"

#include "check.h"

TEST(short_names_keep_the_type_and_the_function)
{
    static const char *const cases[][2] = {
        {"net/http.(*conn).serve", "http.(*conn).serve"},
        {"main.Point.Add", "main.Point.Add"},
        {"main.run.Sort.func1", "main.run.Sort.func1"},
        {"a/kv.Map[go.shape.struct { a.b/c.T }]", "kv.Map[go.shape.struct { a.b/c.T }]"},
        {"llvm::orc::Session::lookup", "Session::lookup"},
        {"std::__cxx11::basic_string::append", "basic_string::append"},
        {"std::sort", "std::sort"},
        {"(anonymous namespace)::work", "(anonymous namespace)::work"},
        {"std::panicking::try::do_call::h323ef91737f4c8c9", "try::do_call"},
        {"std::rt::lang_start::{{closure}}::h70f8ae269b042d58", "lang_start::{{closure}}"},
        {"<alloc::vec::Vec<T> as core::ops::Drop>::drop", "<Vec<T> as Drop>::drop"},
        {"core::ptr::drop_in_place::<>", "drop_in_place::<>"},
        {"java.util.concurrent.ThreadPoolExecutor$Worker.run", "ThreadPoolExecutor$Worker.run"},
        {"sun/nio/cs/StreamEncoder.write", "StreamEncoder.write"},
        {"LazyCompile:*fib /usr/src/app/main.js:1", "fib main.js:1"},
        {"JS:^ /usr/src/app/main.js:11:2", "main.js:11:2"},
        {"load (app/conf/cfg.py:12)", "load (cfg.py:12)"},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buf name = {0};
        name_add_short(&name, str_of(cases[i][0]));
        assert_buf(&name, cases[i][1]);
    }
}

TEST(scopes_come_off_one_at_a_time)
{
    static const char *const cases[][2] = {
        {"http.(*conn).serve", "(*conn).serve"},
        {"(*conn).serve", "serve"},
        {"worker.func1.2", "worker.func1.2"},
        {"main.funcs", "funcs"},
        {"Map[a.T].Get", "Get"},
        {"Pattern$Slice.match", "Slice.match"},
        {"Checker$.$anonfun$run$1", "$anonfun$run$1"},
        {"<Vec<T> as a::Drop>::drop", "drop"},
        {"lang_start::{{closure}}", "lang_start::{{closure}}"},
        {"void Session::lookup(a::B)", "lookup(a::B)"},
        {"App\\Kernel::run", "Kernel::run"},
        {"tcp_ack.isra.0", "tcp_ack.isra.0"},
        {"fib main.js:1", "fib main.js:1"},
        {"[libc.so.6]", "[libc.so.6]"},
        {".vtable stub", ".vtable stub"},
        {"a.", "a."},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(cases[i][0] + name_outer_scope(str_of(cases[i][0])), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_names_keep_the_type_and_the_function),
        cmocka_unit_test(scopes_come_off_one_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

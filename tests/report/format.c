#include "report/format.h"

#include "support/areas.h"

START_TEST(numbers_read_well) {
    ck_assert_str_eq(with_commas(0).text, "0");
    ck_assert_str_eq(with_commas(UINT64_MAX).text, "18,446,744,073,709,551,615");
    ck_assert_str_eq(in_short(999).text, "999");
    ck_assert_str_eq(in_short(1562500).text, "1.6M");
    ck_assert_str_eq(in_short(9960).text, "10k");
    ck_assert_str_eq(in_short(999600).text, "1.0M");
    ck_assert_str_eq(in_short(UINT64_MAX).text, "18E");
    ck_assert_str_eq(count_of(2, "miss").text, "2 misses");
    ck_assert_str_eq(duration(1, CLOCK_PACED).text, "1 tick");
    ck_assert_str_eq(duration(13240000, CLOCK_REAL).text, "13.2 ms");
}
END_TEST

START_TEST(a_label_takes_only_its_own_values) {
    const int64_t values[] = {-1000, INT64_MIN, 3};
    ck_assert_str_eq(label_text("%n {}..{} {} {}", values, true).text,
                     "%n -1,000..-9,223,372,036,854,775,808 3 {}");
}
END_TEST

START_TEST(control_characters_never_reach_a_terminal) {
    ck_assert_str_eq(printable("a\x1b[2J\n\xc2\x9b\xff é漢").text,
                     "a\ufffd[2J\ufffd\ufffd\ufffd é漢");
}
END_TEST

void format_tests(TCase *tests) {
    tcase_add_test(tests, numbers_read_well);
    tcase_add_test(tests, a_label_takes_only_its_own_values);
    tcase_add_test(tests, control_characters_never_reach_a_terminal);
}

#include "report/format.h"

#include "support/areas.h"

START_TEST(numbers_read_well) {
    assert_text(with_commas(0).text, "0");
    assert_text(with_commas(UINT64_MAX).text, "18,446,744,073,709,551,615");
    assert_text(in_short(999).text, "999");
    assert_text(in_short(1562500).text, "1.6M");
    assert_text(in_short(9960).text, "10k");
    assert_text(in_short(999600).text, "1.0M");
    assert_text(in_short(UINT64_MAX).text, "18E");
    assert_text(count_of(2, "miss").text, "2 misses");
    assert_text(duration(1, CLOCK_PACED).text, "1 tick");
    assert_text(duration(13240000, CLOCK_REAL).text, "13.2 ms");
}
END_TEST

START_TEST(a_label_takes_only_its_own_values) {
    const int64_t values[] = {-1000, INT64_MIN, 3};
    assert_text(label_text("%n {}..{} {} {}", values, true).text,
                "%n -1,000..-9,223,372,036,854,775,808 3 {}");
}
END_TEST

START_TEST(control_characters_never_reach_a_terminal) {
    assert_text(printable("a\x1b[2J\n\xc2\x9b\xff é漢").text, "a\ufffd[2J\ufffd\ufffd\ufffd é漢");
}
END_TEST

void format_tests(TCase *tests) {
    tcase_add_test(tests, numbers_read_well);
    tcase_add_test(tests, a_label_takes_only_its_own_values);
    tcase_add_test(tests, control_characters_never_reach_a_terminal);
}

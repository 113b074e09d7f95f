#include "ui/app/words.h"

#include "support/areas.h"

static const struct {
    const char *text;
    NumberReading reading;
    uint64_t number;
} numbers[] = {
    {"100000000", NUMBER_OK, 100000000},
    {"100_000_000", NUMBER_OK, 100000000},
    {"100,000,000", NUMBER_OK, 100000000},
    {"10,00,00,000", NUMBER_OK, 100000000},
    {"100 000 000", NUMBER_OK, 100000000},
    {"1e8", NUMBER_OK, 100000000},
    {"1E+8", NUMBER_OK, 100000000},
    {"100M", NUMBER_OK, 100000000},
    {" +0.1 g\r", NUMBER_OK, 100000000},
    {"2.5k", NUMBER_OK, 2500},
    {"1.250k", NUMBER_OK, 1250},
    {"007", NUMBER_OK, 7},
    {"8.0", NUMBER_OK, 8},
    {"18446744073709551615", NUMBER_OK, UINT64_MAX},
    {"18446744073709551616", NUMBER_TOO_LARGE},
    {"1e20", NUMBER_TOO_LARGE},
    {"1e99999999999999999999", NUMBER_TOO_LARGE},
    {"-1", NUMBER_NEGATIVE},
    {"1.5", NUMBER_FRACTION},
    {"1e-1", NUMBER_FRACTION},
    {"1,5", NUMBER_AMBIGUOUS},
    {"1,2,300", NUMBER_AMBIGUOUS},
    {"1.000", NUMBER_AMBIGUOUS},
    {"1.000.000", NUMBER_AMBIGUOUS},
    {"", NUMBER_NOT_ONE},
    {"k", NUMBER_NOT_ONE},
    {"12x", NUMBER_NOT_ONE},
    {"1e", NUMBER_NOT_ONE},
    {"0x10", NUMBER_NOT_ONE},
    {"1,", NUMBER_NOT_ONE},
};

START_TEST(numbers_are_read_as_people_type_them) {
    uint64_t number = 0;
    ck_assert_int_eq(read_whole_number(numbers[_i].text, &number), numbers[_i].reading);
    ck_assert_uint_eq(number, numbers[_i].number);
}
END_TEST

static const char *fruit(size_t index) {
    static const char *const names[] = {"apple", "fig", "pomegranate", NULL};
    return names[index];
}

START_TEST(names_forgive_case_and_suggest_for_slips) {
    ck_assert_int_eq(find_name("FIG", fruit), 1);
    ck_assert_int_eq(find_name("fi", fruit), -1);
    ck_assert_str_eq(nearest_name("fgi", fruit), "fig");
    ck_assert_str_eq(nearest_name("pomagranite", fruit), "pomegranate");
    ck_assert_str_eq(nearest_name("pom", fruit), "pomegranate");
    ck_assert_ptr_null(nearest_name("banana", fruit));
    assert_text(list_names(fruit).text, "apple, fig or pomegranate");
}
END_TEST

void words_tests(TCase *tests) {
    tcase_add_loop_test(tests, numbers_are_read_as_people_type_them, 0, COUNT_OF(numbers));
    tcase_add_test(tests, names_forgive_case_and_suggest_for_slips);
}

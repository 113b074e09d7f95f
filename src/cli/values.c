/* An option's value: reading it, checking it and writing it back. */
#include "cli/table.h"

#include <string.h>
#include <strings.h>

enum { LARGEST_FRAME = 1000 };

static bool check_workload_has(const Request *request, OptionId id, Problem *problem) {
    return workload_has(request->workload, id) ||
           complain(problem, "%s has no --%s", request->workload->name, option_at(id).name);
}

static bool takes_list(Option option) {
    return option.own && option.own->list_of;
}

bool request_set(Request *request, OptionId id, uint64_t value, Problem *problem) {
    const Option option = option_at(id);
    const Workload *workload = request->workload;
    const uint64_t size = request->values[OPTION_SIZE];
    if (!check_workload_has(request, id, problem))
        return false;
    if (id == OPTION_SIZE && value > workload->largest_size)
        return complain(problem, "--size of %s can be at most %s: past that, %s", workload->name,
                        with_commas(workload->largest_size).text, workload->past_largest);
    if (option.own && option.own->past_size && value > size)
        return complain(problem, "--%s %s is not in 0..%s, so %s", option.name,
                        with_commas(value).text, with_commas(size).text, option.own->past_size);
    if (value < option.least || value > option.most)
        return complain(problem, "--%s must be from %s to %s, not %s", option.name,
                        with_commas(option.least).text, with_commas(option.most).text,
                        with_commas(value).text);
    request->values[id] = value;
    return true;
}

static bool read_name(Option option, const char *text, uint64_t *value, Problem *problem) {
    const int index = find_name(text, option.names);
    const char *near = nearest_name(text, option.names);
    if (index < 0 && near)
        return complain(problem, "--%s cannot be '%s'; did you mean %s?", option.name, text, near);
    if (index < 0)
        return complain(problem, "--%s must be %s%s, not '%s'", option.name,
                        list_names(option.names).text, takes_list(option) ? ", or a list" : "",
                        text);
    *value = (uint64_t)index;
    return true;
}

static bool read_whole(const char *name, const char *text, uint64_t *number, Problem *problem) {
    const NumberReading reading = read_whole_number(text, number);
    return reading == NUMBER_OK ||
           complain(problem, "--%s: '%.60s' %s", name, text, number_faults[reading]);
}

bool next_in_list(const char **rest, bool first, Phrase *item, Problem *problem) {
    *item = next_part(rest, ",");
    for (size_t end = strlen(item->text); end && item->text[end - 1] == ' ';)
        item->text[--end] = '\0';
    return first || *item->text != '0' || strspn(item->text, "0123456789") != 3 ||
           complain(problem,
                    "in a list, commas separate the values, so write 1000 or 1k, not 1,000");
}

/* The list sets the size. */
static bool read_list(Request *request, const OwnOption *own, const char *text, Problem *problem) {
    uint64_t count = 0;
    for (const char *rest = text; *rest;) {
        Phrase item;
        if (count == LONGEST_LIST)
            return complain(problem, "--%s can list at most %s", own->name,
                            count_of(count, own->list_for).text);
        if (!next_in_list(&rest, count == 0, &item, problem) ||
            !read_whole(own->name, item.text, &request->list[count], problem))
            return false;
        if (!request->list[count++])
            return complain(problem, "--%s: each %s must be at least 1", own->name, own->list_of);
    }
    if (request->given[OPTION_SIZE] && request->values[OPTION_SIZE] != count)
        return complain(problem, "--%s lists %s, but --size is %s", own->name,
                        count_of(count, own->list_for).text,
                        with_commas(request->values[OPTION_SIZE]).text);
    request->values[OPTION_SIZE] = count;
    request->has_list = true;
    return true;
}

static bool read_geometry(Request *request, const char *text, Problem *problem) {
    const size_t length = strcspn(text, "xX*");
    uint64_t columns = 0;
    uint64_t rows = 0;
    if (!text[length] ||
        read_whole_number(phrase("%.*s", (int)length, text).text, &columns) != NUMBER_OK ||
        read_whole_number(text + length + 1, &rows) != NUMBER_OK || !columns || !rows ||
        columns > LARGEST_FRAME || rows > LARGEST_FRAME)
        return complain(problem, "--geometry must be like 80x24, each from 1 to %d, not '%.60s'",
                        LARGEST_FRAME, text);
    request->columns = (int)columns;
    request->rows = (int)rows;
    return true;
}

bool request_read(Request *request, OptionId id, const char *text, Problem *problem) {
    const Option option = option_at(id);
    if (!check_workload_has(request, id, problem))
        return false;
    if (takes_list(option) && strpbrk(text, "0123456789"))
        return read_list(request, option.own, text, problem);
    if (id == OPTION_GEOMETRY)
        return read_geometry(request, text, problem);
    if (option.names)
        return read_name(option, text, &request->values[id], problem);
    if (!option.most)
        return *text || complain(problem, "--%s needs a value", option.name);
    if (option.zero && strcasecmp(text, option.zero) == 0)
        return true;
    uint64_t number = 0;
    return read_whole(option.name, text, &number, problem) &&
           request_set(request, id, number, problem);
}

void request_print(const Request *request, OptionId id, FILE *out) {
    const Option option = option_at(id);
    const uint64_t value = request->values[id];
    if (takes_list(option) && request->has_list) {
        for (uint64_t i = 0; i < request->values[OPTION_SIZE]; i++)
            fprintf(out, "%s%llu", i ? "," : "", (unsigned long long)request->list[i]);
    } else {
        fputs(option.names ? option.names(value) : with_commas(value).text, out);
    }
}

void print_option(const Request *request, OptionId id, const char *before, FILE *out) {
    const Option option = option_at(id);
    const bool is_unset = option.own && option.own->preset == NEVER && request->values[id] == NEVER;
    if (option.commands != FOR_RUNS || !workload_has(request->workload, id) || is_unset)
        return;
    fprintf(out, "%s%s ", before, option.name);
    request_print(request, id, out);
}

Parameters request_parameters(const Request *request) {
    const uint64_t *values = request->values;
    const uint64_t threshold = request->given[OPTION_SERIAL] ? NEVER : values[OPTION_THRESHOLD];
    Parameters given = {values[OPTION_SIZE], threshold,
                        .list = request->has_list ? request->list : NULL};
    size_t count = 0;
    for (OptionId id = OPTION_OWN; option_at(id).own; id++) {
        if (workload_has(request->workload, id))
            given.own[count++] = values[id];
    }
    return given;
}

/* An option's value: reading it, checking it and writing it back. */
#include "cli/options.h"

#include "cli/table.h"

#include <string.h>
#include <strings.h>

enum { LARGEST_FRAME = 1000 };

bool request_set(Request *request, OptionId id, uint64_t value, Problem *problem) {
    const Option *option = &options[id];
    const Workload *workload = request->workload;
    if (option->needs && !(workload->has & option->needs))
        return complain(problem, "%s has no --%s", workload->name, option->name);
    if (id == OPTION_SIZE && value > workload->largest_size)
        return complain(problem, "--size of %s can be at most %s: past that, %s", workload->name,
                        with_commas(workload->largest_size).text, workload->past_largest);
    if (id == OPTION_FAIL_AT && value > request->values[OPTION_SIZE])
        return complain(problem, "--fail-at %s is not in 0..%s, so no leaf holds it",
                        with_commas(value).text, with_commas(request->values[OPTION_SIZE]).text);
    if (value < option->least || value > option->most)
        return complain(problem, "--%s must be from %s to %s, not %s", option->name,
                        with_commas(option->least).text, with_commas(option->most).text,
                        with_commas(value).text);
    request->values[id] = value;
    return true;
}

static bool read_name(Request *request, OptionId id, const char *text, Problem *problem) {
    const Option *option = &options[id];
    const int index = find_name(text, option->names);
    const char *near = nearest_name(text, option->names);
    if (index < 0 && near)
        return complain(problem, "--%s cannot be '%s'; did you mean %s?", option->name, text, near);
    if (index < 0)
        return complain(
            problem, "--%s must be %s, not '%s'", option->name,
            phrase("%s%s", list_names(option->names).text, id == OPTION_COSTS ? ", or a list" : "")
                .text,
            text);
    request->values[id] = (uint64_t)index;
    return true;
}

static bool read_figure(OptionId id, const char *text, uint64_t *number, Problem *problem) {
    const NumberReading reading = read_whole_number(text, number);
    return reading == NUMBER_OK ||
           complain(problem, "--%s: '%.60s' %s", options[id].name, text, number_faults[reading]);
}

bool next_in_list(const char **rest, bool first, Phrase *item, Problem *problem) {
    *rest += strspn(*rest, " ");
    const size_t length = strcspn(*rest, ",");
    int kept = (int)length;
    while (kept && (*rest)[kept - 1] == ' ')
        kept--;
    *item = phrase("%.*s", kept, *rest);
    *rest += length + ((*rest)[length] == ',');
    return first || *item->text != '0' || strspn(item->text, "0123456789") != 3 ||
           complain(problem,
                    "in a list, commas separate the values, so write 1000 or 1k, not 1,000");
}

static const OptionId variables[] = {OPTION_WORKERS,   OPTION_SIZE, OPTION_THRESHOLD,
                                     OPTION_SCHEDULER, OPTION_SEED, OPTION_ORDER};

const char *variable_name(size_t index) {
    return index < COUNT_OF(variables) ? options[variables[index]].name : NULL;
}

bool request_varied(const Request *request, OptionId *id, const char **list, Problem *problem) {
    const char *text = request->texts[OPTION_VARY];
    const size_t length = strcspn(text, "=");
    const Phrase name = phrase("%.*s", (int)length, text);
    const int index = find_name(name.text, variable_name);
    const char *near = nearest_name(name.text, variable_name);
    if (index < 0 && near)
        return complain(problem, "--vary cannot vary '%.60s'; did you mean %s?", name.text, near);
    if (index < 0)
        return complain(problem, "--vary can vary %s, not '%.60s'", list_names(variable_name).text,
                        name.text);
    *id = variables[index];
    *list = text + length + (text[length] == '=');
    if (*id == OPTION_SIZE &&
        (request->values[OPTION_COSTS] == COSTS_LISTED || request->given[OPTION_FAIL_AT]))
        return complain(problem, "the size cannot vary with --fail-at or a list of --costs");
    return !request->given[*id] ||
           complain(problem, "--%s is both set and varied", options[*id].name);
}

bool option_is_named(OptionId id) {
    return options[id].names;
}

/* The list sets the size. */
static bool read_costs(Request *request, const char *text, Problem *problem) {
    uint64_t count = 0;
    for (const char *rest = text; *rest;) {
        Phrase item;
        if (count == LONGEST_LIST)
            return complain(problem, "--costs can list at most %d jobs", LONGEST_LIST);
        if (!next_in_list(&rest, count == 0, &item, problem))
            return false;
        if (!read_figure(OPTION_COSTS, item.text, &request->costs[count], problem))
            return false;
        if (!request->costs[count++])
            return complain(problem, "--costs: each cost must be at least 1");
    }
    if (request->given[OPTION_SIZE] && request->values[OPTION_SIZE] != count)
        return complain(problem, "--costs lists %s, but --size is %s", count_of(count, "job").text,
                        with_commas(request->values[OPTION_SIZE]).text);
    request->values[OPTION_SIZE] = count;
    request->values[OPTION_COSTS] = COSTS_LISTED;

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
    const Option *option = &options[id];
    if (option->needs && !(request->workload->has & option->needs))
        return request_set(request, id, 0, problem);
    if (id == OPTION_COSTS && strpbrk(text, "0123456789"))
        return read_costs(request, text, problem);
    if (id == OPTION_GEOMETRY)
        return read_geometry(request, text, problem);
    if (option->names)
        return read_name(request, id, text, problem);
    if (!option->most)
        return *text || complain(problem, "--%s needs a value", option->name);
    if (option->zero && strcasecmp(text, option->zero) == 0)
        return true;
    uint64_t number = 0;
    return read_figure(id, text, &number, problem) && request_set(request, id, number, problem);
}

bool request_uses(const Request *request, OptionId id) {
    const Option *option = &options[id];
    return option->commands == FOR_RUNS &&
           (!option->needs || request->workload->has & option->needs) &&
           (id != OPTION_FAIL_AT || request->given[id]);
}

void request_print(const Request *request, OptionId id, FILE *out) {
    if (id == OPTION_COSTS && request->values[id] == COSTS_LISTED) {
        for (uint64_t i = 0; i < request->values[OPTION_SIZE]; i++)
            fprintf(out, "%s%llu", i ? "," : "", (unsigned long long)request->costs[i]);
    } else {
        fputs(options[id].names ? options[id].names(request->values[id])
                                : with_commas(request->values[id]).text,
              out);
    }
}

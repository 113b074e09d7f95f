#include "adapters/sites.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const void *address;
    TextId label;
} Site;

/* Looks for the function that is defined last before a line. Compilers move a task's code into
 * functions of their own, and inline the rest, so an address alone does not tell. */
typedef struct {
    const char *file;
    int line, best_line;
    const char *name;
} Enclosure;

/* A lambda, or a member of a local class: the function round it goes on after its end. */
static bool is_local(Dwarf_Die *function) {
    Dwarf_Attribute attribute;
    const char *symbol =
        dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    return symbol && strncmp(symbol, "_ZZ", 3) == 0;
}

static int consider(Dwarf_Die *function, void *argument) {
    Enclosure *enclosure = argument;
    const char *name = dwarf_diename(function);
    const char *file = dwarf_decl_file(function);
    int line = 0;
    if (name && !strchr(name, '.') && !is_local(function) &&
        !dwarf_hasattr_integrate(function, DW_AT_artificial) &&
        (!file || strcmp(basename(file), basename(enclosure->file)) == 0) &&
        dwarf_decl_line(function, &line) == 0 && line <= enclosure->line &&
        line > enclosure->best_line) {
        enclosure->best_line = line;
        enclosure->name = name;
    }
    return DWARF_CB_OK;
}

/* clang writes no table of address ranges, so this asks each unit in turn. */
static Enclosure enclosure_of(Dwfl_Module *module, Dwarf_Addr address) {
    Enclosure enclosure = {0};
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = NULL;
    while ((unit = dwfl_module_nextcu(module, unit, &bias)) &&
           dwarf_haspc(unit, address - bias) <= 0)
        continue;
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address - bias) : NULL;
    if (line && dwarf_lineno(line, &enclosure.line) == 0 &&
        (enclosure.file = dwarf_linesrc(line, NULL, NULL)))
        dwarf_getfuncs(unit, consider, &enclosure, 0);
    return enclosure;
}

/* A symbol without what compilers add, as in .omp_outlined. and main._omp_fn.0. A C++ program
 * brings its own demangler. */
static void name_symbol(const char *symbol, char text[TEXT_SIZE]) {
    typedef char *Demangler(const char *symbol, char *buffer, size_t *size, int *status);
    Demangler *demangle = (Demangler *)(uintptr_t)dlsym(RTLD_DEFAULT, "__cxa_demangle");
    symbol += strspn(symbol, ".");
    snprintf(text, TEXT_SIZE, "%.*s", (int)strcspn(symbol, "."), symbol);
    char *name = demangle && strncmp(text, "_Z", 2) == 0 ? demangle(text, NULL, NULL, NULL) : NULL;
    if (name)
        snprintf(text, TEXT_SIZE, "%.*s", (int)strcspn(name + 1, "(") + 1, name);
    free(name);
}

static void describe(Dwfl_Module *module, Dwarf_Addr address, char text[TEXT_SIZE]) {
    const Enclosure enclosure = enclosure_of(module, address);
    const char *symbol = enclosure.name ? enclosure.name : dwfl_module_addrname(module, address);
    Dwarf_Addr start = 0;
    const char *path = dwfl_module_info(module, NULL, &start, NULL, NULL, NULL, NULL, NULL);
    if (symbol)
        name_symbol(symbol, text);
    else
        snprintf(text, TEXT_SIZE, "%s+%#llx", basename(path),
                 (unsigned long long)(address - start));
    if (symbol && enclosure.file && enclosure.line)
        snprintf(text + strlen(text), TEXT_SIZE - strlen(text), " (%s:%d)",
                 basename(enclosure.file), enclosure.line);
    if (!symbol || strncmp(text, "omp_", 4) == 0)
        probe_note("Build the program with -g, and its tasks will have better names.");
}

/* Only what is in the binary itself: the usual search may ask a server. */
static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                              const char *file, const char *link, GElf_Word checksum,
                              char **found) {
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)checksum,
        (void)found;
    return -1;
}

static TextId look_up(Probe *probe, Dwarf_Addr address, Dwarf_Addr in_runtime) {
    static const Dwfl_Callbacks callbacks = {dwfl_linux_proc_find_elf, find_no_debug_file};
    static Dwfl *process;
    process = process ? process : dwfl_begin(&callbacks);
    if (process) { /* it may have loaded more libraries since */
        dwfl_report_begin(process);
        dwfl_linux_proc_report(process, getpid());
        dwfl_report_end(process, NULL, NULL);
    }
    Dwfl_Module *module = process ? dwfl_addrmodule(process, address) : NULL;
    if (module && (module == dwfl_addrmodule(process, in_runtime) ||
                   module == dwfl_addrmodule(process, (Dwarf_Addr)look_up)))
        return probe_intern(probe, IN_RUNTIME);
    char text[TEXT_SIZE] = "task";
    if (module)
        describe(module, address, text);
    return probe_intern(probe, text);
}

static int by_address(const void *a, const void *b) {
    return (((const Site *)a)->address > ((const Site *)b)->address) -
           (((const Site *)a)->address < ((const Site *)b)->address);
}

TextId site_label(Tracer *tracer, const void *return_address, const void *in_runtime) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *sites;
    if (tracer->probe->forked)
        return 0;
    Site wanted = {return_address};
    tracer_tick(tracer);
    const uint64_t since = tracer->now;
    const bool waited = pthread_mutex_trylock(&lock) != 0 && pthread_mutex_lock(&lock) == 0;
    Site *const *known = tfind(&wanted, &sites, by_address);
    wanted.label =
        known ? (*known)->label
              : look_up(tracer->probe, (Dwarf_Addr)return_address - 1, (Dwarf_Addr)in_runtime);
    Site *site = known ? NULL : malloc(sizeof *site);
    if (site)
        tsearch(memcpy(site, &wanted, sizeof wanted), &sites, by_address);
    pthread_mutex_unlock(&lock);
    if (waited || !known)
        tracer_stalled(tracer, since);
    return wanted.label;
}

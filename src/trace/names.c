#include "trace/names.h"

#include "base/path.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
        (!file || strcmp(path_name(file), path_name(enclosure->file)) == 0) &&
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

/* The demangler is in the C++ library, which takes too long to load at every start of wsviz. */
static char *demangled(const char *symbol) {
    typedef char *Demangler(const char *symbol, char *buffer, size_t *size, int *status);
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
    Demangler *demangle = library ? (Demangler *)(uintptr_t)dlsym(library, "__cxa_demangle") : NULL;
    return demangle ? demangle(symbol, NULL, NULL, NULL) : NULL;
}

/* A symbol without what compilers add, as in .omp_outlined. and main._omp_fn.0. */
static void name_symbol(const char *symbol, char text[TEXT_SIZE]) {
    symbol += strspn(symbol, ".");
    snprintf(text, TEXT_SIZE, "%.*s", (int)strcspn(symbol, "."), symbol);
    char *name = strncmp(text, "_Z", 2) == 0 ? demangled(text) : NULL;
    if (name)
        snprintf(text, TEXT_SIZE, "%.*s", (int)strcspn(name + 1, "(") + 1, name);
    free(name);
}

/* Only what is in the binary itself: the usual search may ask a server. */
static int find_no_debug_file(UNUSED Dwfl_Module *module, UNUSED void **data,
                              UNUSED const char *name, UNUSED Dwarf_Addr base,
                              UNUSED const char *file, UNUSED const char *link,
                              UNUSED GElf_Word checksum, UNUSED char **found) {
    return -1;
}

static Dwfl_Module *module_of(Names *names, const char *path, uint32_t index) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_debug_file};
    if (!names->sessions[index] && (names->sessions[index] = dwfl_begin(&callbacks))) {
        names->modules[index] = dwfl_report_elf(names->sessions[index], path, path, -1, 0, false);
        dwfl_report_end(names->sessions[index], NULL, NULL);
    }
    return names->modules[index];
}

bool names_look_up(Names *names, const char *path, Site site, char text[TEXT_SIZE]) {
    Dwfl_Module *module = module_of(names, path, site.binary - 1);
    if (!module)
        return true;
    Dwarf_Addr address = 0;
    dwfl_module_info(module, NULL, &address, NULL, NULL, NULL, NULL, NULL);
    address += site.offset;
    const Enclosure enclosure = enclosure_of(module, address);
    const char *symbol = enclosure.name ? enclosure.name : dwfl_module_addrname(module, address);
    if (!symbol)
        return false;
    name_symbol(symbol, text);
    if (enclosure.file && enclosure.line)
        snprintf(text + strlen(text), TEXT_SIZE - strlen(text), " (%s:%d)",
                 path_name(enclosure.file), enclosure.line);
    return strncmp(text, "omp_", 4) != 0;
}

void names_free(Names *names) {
    for (size_t i = 0; i < MAX_BINARIES; i++)
        dwfl_end(names->sessions[i]);
    *names = (Names){0};
}

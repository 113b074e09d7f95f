#include "adapters/loaded.h"

#include "base/path.h"
#include "base/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- Finding a module ---- */

typedef struct {
    bool (*is_wanted)(const Module *module, void *argument);
    void *argument;
    Module module;
} Search;

static int consider(struct dl_phdr_info *info, UNUSED size_t size, void *argument) {
    Search *search = argument;
    Module *module = &search->module;
    const bool is_program = module->order == 0; /* musl gives it a name, and glibc does not */
    *module =
        (Module){is_program ? "" : info->dlpi_name, module->order + 1, .bias = info->dlpi_addr};
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        const uintptr_t start = module->bias + segment->p_vaddr;
        if (segment->p_type == PT_DYNAMIC)
            module->dynamic = (const void *)start;
        if (segment->p_type == PT_LOAD) { /* these come in order of address */
            module->start = module->end ? module->start : start;
            module->end = start + segment->p_memsz;
        }
    }
    return search->is_wanted(module, search->argument);
}

Module loaded_find(bool (*is_wanted)(const Module *module, void *argument), void *argument) {
    Search search = {is_wanted, argument};
    return dl_iterate_phdr(consider, &search) ? search.module : (Module){0};
}

static bool is_at(const Module *module, void *address) {
    return module_holds(module, (uintptr_t)address);
}

Module loaded_at(uintptr_t address) {
    return loaded_find(is_at, (void *)address);
}

static bool is_named(const Module *module, void *file) {
    return strcmp(path_name(module->path), file) == 0;
}

Module loaded_named(const char *file) {
    return loaded_find(is_named, (void *)file);
}

static bool has_symbol(const Module *module, void *symbol) {
    return module_symbol(module, symbol);
}

Module loaded_with(const char *symbol) {
    return loaded_find(has_symbol, (void *)symbol);
}

bool adapter_is_built(const char *file) {
    const char *own = loaded_at((uintptr_t)adapter_is_built).path;
    char *path = NULL;
    if (!own || asprintf(&path, "%.*s%s", (int)(path_name(own) - own), own, file) < 0)
        return false;
    const bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

static int count_changes(struct dl_phdr_info *info, UNUSED size_t size, void *changes) {
    *(uint64_t *)changes = info->dlpi_adds + info->dlpi_subs;
    return true;
}

uint64_t loaded_changes(void) {
    uint64_t changes = 0;
    dl_iterate_phdr(count_changes, &changes);
    return changes;
}

/* ---- Its tables, as elf(5) describes them ---- */

static uintptr_t value_of(const Module *module, ElfW(Sxword) tag) {
    const ElfW(Dyn) *entry = module->dynamic;
    while (entry && entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry && entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* The loader has added the bias already, if it could write there. */
static const void *table_of(const Module *module, ElfW(Sxword) tag) {
    const uintptr_t address = value_of(module, tag);
    return (const void *)(!address || module_holds(module, address) ? address
                                                                    : address + module->bias);
}

typedef struct {
    uint32_t first, end;
} Range;

/* The part of the symbol table in which a name may be. GNU's hash table keeps each bucket's symbols
 * together, and marks the last. The older kind tells only how many there are in all. */
static Range candidates(const Module *module, const char *name) {
    const struct {
        uint32_t buckets, first_symbol, filter_words, filter_shift;
        ElfW(Addr) filter[];
    } *table = table_of(module, DT_GNU_HASH);
    const uint32_t *older = table_of(module, DT_HASH);
    if (!table || !table->buckets)
        return (Range){0, older ? older[1] : 0};
    uint32_t hash = 5381;
    while (*name)
        hash = hash * 33 + (unsigned char)*name++;
    const uint32_t *buckets = (const void *)(table->filter + table->filter_words);
    const uint32_t *marks = buckets + table->buckets;
    const uint32_t first = buckets[hash % table->buckets];
    uint32_t last = first;
    while (last && !(marks[last - table->first_symbol] & 1))
        last++;
    return (Range){first, last + 1};
}

uintptr_t module_symbol(const Module *module, const char *name) {
    const ElfW(Sym) *symbols = table_of(module, DT_SYMTAB);
    const char *names = table_of(module, DT_STRTAB);
    const Range range = symbols && names ? candidates(module, name) : (Range){0};
    for (uint32_t i = range.first; i < range.end; i++) {
        if (symbols[i].st_shndx != SHN_UNDEF && strcmp(names + symbols[i].st_name, name) == 0)
            return module->bias + symbols[i].st_value;
    }
    return 0;
}

bool module_needs(const Module *module, const Module *library) {
    const char *names = table_of(module, DT_STRTAB);
    for (const ElfW(Dyn) *entry = module->dynamic; names && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_NEEDED &&
            strcmp(path_name(names + entry->d_un.d_val), path_name(library->path)) == 0)
            return true;
    }
    return false;
}

void module_list_imports(const Module *module,
                         void (*see)(const char *name, uintptr_t target, void *argument),
                         void *argument) {
    static const struct {
        ElfW(Sxword) table, size;
    } kinds[] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
    const ElfW(Sym) *symbols = table_of(module, DT_SYMTAB);
    const char *names = table_of(module, DT_STRTAB);
    const bool is_readable = sizeof(void *) == sizeof(Elf64_Addr) && symbols && names;
    for (size_t k = 0; is_readable && k < sizeof kinds / sizeof *kinds; k++) {
        const Elf64_Rela *relocations = table_of(module, kinds[k].table);
        const size_t count = value_of(module, kinds[k].size) / sizeof *relocations;
        for (size_t i = 0; relocations && i < count; i++) {
            const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
            if (symbol->st_shndx == SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC)
                see(names + symbol->st_name,
                    *(const uintptr_t *)(module->bias + relocations[i].r_offset), argument);
        }
    }
}

/*
 * The program and libraries that this process has loaded, read from their own tables.
 *
 * dlsym and dladdr would be shorter, but they take the loader's lock. A library whose constructor
 * opens a parallel region holds that lock while it waits for the other threads.
 */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

/* All zero stands for none. */
typedef struct {
    const char *path; /* as it was asked for; empty for the program */
    unsigned order;   /* of loading, from 1 */
    uintptr_t start, end;
    uintptr_t bias; /* what the loader added to the addresses in its file */
    const ElfW(Dyn) * dynamic;
} Module;

static inline bool module_holds(const Module *module, uintptr_t address) {
    return module->start <= address && address < module->end;
}

/* The first module that `is_wanted`. None is unloaded while that runs. */
Module loaded_find(bool (*is_wanted)(const Module *module, void *argument), void *argument);

Module loaded_at(uintptr_t address);
Module loaded_named(const char *file);
Module loaded_with(const char *symbol);

/* Whether an adapter's file is beside that of the one that asks. */
bool adapter_is_built(const char *file);

/* Grows whenever a module is loaded or unloaded. */
uint64_t loaded_changes(void);

/* The address of a symbol that the module exports, or 0. */
uintptr_t module_symbol(const Module *module, const char *name);

/* Whether the module was linked against the library. */
bool module_needs(const Module *module, const Module *library);

/* Calls `see` for each function that the module imports, with the address that a call would go to
 * now. That is in the module itself if the loader has put off finding the function. */
void module_list_imports(const Module *module,
                         void (*see)(const char *name, uintptr_t target, void *argument),
                         void *argument);

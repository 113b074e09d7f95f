/*
 * Debian builds its libraries only for glibc. With these functions, which glibc has and musl lacks,
 * they run on musl too. wsviz itself calls none of them, as libcs.sh checks.
 */
#include <link.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef __GLIBC__

/* ---- _FORTIFY_SOURCE's variants, without their checks ---- */

#define WITH_VALUES(call)                                                                          \
    va_list values;                                                                                \
    va_start(values, format);                                                                      \
    const int length = call;                                                                       \
    va_end(values);                                                                                \
    return length

int __printf_chk(int flag, const char *format, ...) {
    WITH_VALUES(vprintf(format, values));
}

int __fprintf_chk(FILE *file, int flag, const char *format, ...) {
    WITH_VALUES(vfprintf(file, format, values));
}

int __sprintf_chk(char *to, int flag, size_t room, const char *format, ...) {
    WITH_VALUES(vsprintf(to, format, values));
}

int __snprintf_chk(char *to, size_t size, int flag, size_t room, const char *format, ...) {
    WITH_VALUES(vsnprintf(to, size, format, values));
}

int __asprintf_chk(char **to, int flag, const char *format, ...) {
    WITH_VALUES(vasprintf(to, format, values));
}

int __vfprintf_chk(FILE *file, int flag, const char *format, va_list values) {
    return vfprintf(file, format, values);
}

int __vsnprintf_chk(char *to, size_t size, int flag, size_t room, const char *format,
                    va_list values) {
    return vsnprintf(to, size, format, values);
}

void *__memcpy_chk(void *to, const void *from, size_t size, size_t room) {
    return memcpy(to, from, size);
}

char *__stpcpy_chk(char *to, const char *from, size_t room) {
    return stpcpy(to, from);
}

char *__strcpy_chk(char *to, const char *from, size_t room) {
    return strcpy(to, from);
}

char *__strcat_chk(char *to, const char *from, size_t room) {
    return strcat(to, from);
}

char *__strncpy_chk(char *to, const char *from, size_t size, size_t room) {
    return strncpy(to, from, size);
}

void __longjmp_chk(jmp_buf place, int value) {
    longjmp(place, value);
}

/* ---- Other names ---- */

void *rawmemchr(const void *from, int byte) {
    return strchrnul(from, byte); /* libelf looks only for the end of a string */
}

long __sysconf(int name) {
    return sysconf(name);
}

int __register_atfork(void (*before)(void), void (*parent)(void), void (*child)(void)) {
    return pthread_atfork(before, parent, child);
}

/* libdw calls this when memory runs out. */
void error(int status, int cause, const char *format, ...) {
    abort();
}

/* No test binds threads to CPUs, or cancels one inside Check. */
int pthread_attr_setaffinity_np(pthread_attr_t *attributes, size_t size, const cpu_set_t *cpus) {
    abort();
}

void __pthread_register_cancel(void *cleanup) {}

void __pthread_unregister_cancel(void *cleanup) {}

/* ---- How libgcc's unwinder finds its tables ---- */

typedef struct {
    unsigned long long flags;
    uintptr_t start, end, link_map, unwind_table;
} FoundObject;

/* On entry, `start` is the address that is sought. */
static int look_in(struct dl_phdr_info *module, size_t size, void *argument) {
    FoundObject *found = argument;
    int holds = 0;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        const uintptr_t start = module->dlpi_addr + segment->p_vaddr;
        holds |= segment->p_type == PT_LOAD && found->start - start < segment->p_memsz;
        if (segment->p_type == PT_GNU_EH_FRAME)
            found->unwind_table = start;
    }
    return holds;
}

int _dl_find_object(void *address, FoundObject *found) {
    *found = (FoundObject){.start = (uintptr_t)address};
    return dl_iterate_phdr(look_in, found) ? 0 : -1;
}

#endif

#include "cli/executable.h"

#include "base/path.h"
#include "base/problem.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    bool is_elf, has_openmp;
    unsigned word_size, machine;
    char loader[64]; /* its name without the folder; empty if there is none */
} Executable;

static int open_program(const char *name) {
    const int flags = O_RDONLY | O_NONBLOCK | O_CLOEXEC;
    const char *folders = strchr(name, '/') ? NULL : getenv("PATH");
    if (!folders)
        return open(name, flags);
    int fd = -1;
    for (size_t length; fd < 0 && *folders; folders += length + (folders[length] == ':')) {
        length = strcspn(folders, ":");
        char *path = formatted("%.*s%s%s", (int)length, folders, length ? "/" : "", name);
        fd = access(path, X_OK) == 0 ? open(path, flags) : -1;
        free(path);
    }
    return fd;
}

static void read_loader(Elf *elf, Executable *executable) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        const Elf_Data *path =
            segment.p_type == PT_INTERP
                ? elf_getdata_rawchunk(elf, (int64_t)segment.p_offset, segment.p_filesz, ELF_T_BYTE)
                : NULL;
        char *whole = path ? checked(strndup(path->d_buf, path->d_size)) : NULL;
        if (whole)
            snprintf(executable->loader, sizeof executable->loader, "%s", path_name(whole));
        free(whole);
    }
}

/* A runtime that is linked in leaves this among the constants, even in a stripped program: it is
 * what OMP_DISPLAY_ENV makes it print. */
static bool has_openmp_runtime(Elf *elf) {
    static const char banner[] = "OPENMP DISPLAY ENVIRONMENT BEGIN";
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        const Elf_Data *data =
            name && strcmp(name, ".rodata") == 0 ? elf_rawdata(section, NULL) : NULL;
        if (data && data->d_buf)
            return memmem(data->d_buf, data->d_size, banner, strlen(banner));
    }
    return false;
}

static Executable read_executable(const char *name) {
    Executable executable = {0};
    const int fd = open_program(name);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    GElf_Ehdr header;
    if (gelf_getehdr(elf, &header)) {
        executable =
            (Executable){true, has_openmp_runtime(elf), header.e_ident[EI_CLASS], header.e_machine};
        read_loader(elf, &executable);
    }
    elf_end(elf);
    close(fd);
    return executable;
}

Linking executable_linking(const char *name, const char *wsviz) {
    const Executable program = read_executable(name);
    if (!program.is_elf)
        return LINKING_USUAL;
    if (!*program.loader)
        return program.has_openmp ? LINKING_STATIC_OPENMP : LINKING_STATIC;
    const Executable own = read_executable(wsviz);
    if (own.is_elf && (own.word_size != program.word_size || own.machine != program.machine ||
                       strcmp(own.loader, program.loader) != 0))
        return LINKING_FOREIGN;
    return program.has_openmp ? LINKING_STATIC_OPENMP : LINKING_USUAL;
}

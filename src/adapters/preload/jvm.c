/*
 * What must be done for a JVM from outside its agent: keeping the agent out of a JVM that it would
 * break, and saying why a JVM had no agent.
 *
 * A JVM that is to write a CDS archive refuses to start with an agent. One that is to write an AOT
 * cache leaves out the classes that the agent has changed, and prints warnings.
 */
#include "adapters/loaded.h"
#include "adapters/modules.h"
#include "probe/link.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define OPTIONS_VARIABLE "JAVA_TOOL_OPTIONS"
#define SPACES " \t\n\v\f\r"

/* ---- Options that write an archive ---- */

/* An option may name a file of options, which may name a file of flags. */
typedef enum { IN_ARGUMENTS, IN_OPTIONS_FILE, IN_FLAGS_FILE } Source;

static const char *archiving_in_file(const char *path, Source source);

/* What follows the prefix, or NULL if the text does not start with it. */
static const char *after(const char *prefix, const char *text) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* Each archiving_in_ function returns the first option that writes an archive, or NULL. */
static const char *archiving_in_option(const char *option, Source source) {
    static const char *const archiving[] = {
        "-Xshare:dump",
        "-XX:+DumpSharedSpaces",
        "-XX:+AutoCreateSharedArchive",
        "-XX:ArchiveClassesAtExit",
        "-XX:+RecordDynamicDumpInfo",
        "-XX:AOTMode=record",
        "-XX:AOTMode=create",
        "-XX:AOTCacheOutput",
    };
    for (size_t i = 0; i < sizeof archiving / sizeof *archiving; i++) {
        const char *spelling = source == IN_FLAGS_FILE ? after("-XX:", archiving[i]) : archiving[i];
        if (spelling && after(spelling, option))
            return archiving[i];
    }
    const char *options_file =
        source < IN_OPTIONS_FILE ? after("-XX:VMOptionsFile=", option) : NULL;
    const char *flags_file = source < IN_FLAGS_FILE ? after("-XX:Flags=", option) : NULL;
    return options_file ? archiving_in_file(options_file, IN_OPTIONS_FILE)
           : flags_file ? archiving_in_file(flags_file, IN_FLAGS_FILE)
                        : NULL;
}

/* Reads up to a space that is not in quotes, and drops the quotes. False at the end of the list. */
static bool read_option(FILE *list, char option[PATH_MAX], Source source) {
    int letter = 0;
    while (fscanf(list, " ") == 0 && (letter = getc(list)) == '#' && source == IN_FLAGS_FILE)
        (void)!fscanf(list, "%*[^\n]"); /* a comment */
    size_t length = 0;
    for (int quote = 0; letter > 0 && (quote || !isspace(letter)); letter = getc(list)) {
        if (quote ? letter == quote : letter == '"' || letter == '\'')
            quote = quote ? 0 : letter;
        else if (length + 1 < PATH_MAX)
            option[length++] = (char)letter;
    }
    option[length] = '\0';
    return length || letter > 0;
}

/* It closes the list, which may be NULL. */
static const char *archiving_in_list(FILE *list, Source source) {
    if (!list)
        return NULL;
    const char *found = NULL;
    char option[PATH_MAX];
    while (!found && read_option(list, option, source))
        found = archiving_in_option(option, source);
    fclose(list);
    return found;
}

/* To read a pipe would be to take its contents from the JVM. */
static const char *archiving_in_file(const char *path, Source source) {
    struct stat file;
    const bool is_regular = stat(path, &file) == 0 && S_ISREG(file.st_mode);
    return is_regular ? archiving_in_list(fopen(path, "re"), source) : NULL;
}

static const char *archiving_in_variable(const char *variable) {
    char *value = getenv(variable);
    return value ? archiving_in_list(fmemopen(value, strlen(value), "r"), IN_ARGUMENTS) : NULL;
}

/* The launcher of a tool such as javac passes the JVM those arguments that have -J in front. */
static const char *archiving_in_launch(char *const *arguments, int count, bool is_tool) {
    const char *found = archiving_in_variable(OPTIONS_VARIABLE);
    for (int i = 1; !found && i < count; i++) {
        const char *option = after(is_tool ? "-J" : "", arguments[i]);
        found = option ? archiving_in_option(option, IN_ARGUMENTS) : NULL;
    }
    return found ? found : archiving_in_variable("_JAVA_OPTIONS");
}

/* ---- The agent's option ---- */

/* The first that is in `options`, or NULL. wsviz gives it a path with no spaces or quotes. */
static char *find_agent(char *options) {
    static const char file[] = "/" JAVA_MODULE;
    for (char *at = options; at && (at = strstr(at, JAVA_AGENT_OPTION)); at++) {
        if (after(file, at + strcspn(at, SPACES) - strlen(file)))
            return at;
    }
    return NULL;
}

/* True if it was there. A variable with nothing left is unset, since the JVM would still print that
 * it had picked it up. */
static bool remove_agent(void) {
    char *value = getenv(OPTIONS_VARIABLE);
    char *options = value && find_agent(value) ? strdup(value) : NULL;
    if (!options)
        return false;
    for (char *agent; (agent = find_agent(options));) {
        const char *rest = agent + strcspn(agent, SPACES);
        rest += *rest != '\0';
        memmove(agent, rest, strlen(rest) + 1);
    }
    if (*options)
        setenv(OPTIONS_VARIABLE, options, true);
    else
        unsetenv(OPTIONS_VARIABLE);
    free(options);
    return true;
}

/* ---- The start and the end of a JVM ---- */

static bool writes_archive;

/* The `main` of java, and of each of the JDK's tools, calls this function in libjli. By then it has
 * put the contents of JDK_JAVA_OPTIONS and of any @files among the arguments. Standing in for it
 * costs other programs nothing. */
typedef int Launch(int argc, char **argv, int tool_argc, const char **tool_argv,
                   int class_path_count, const char **class_path, const char *full_version,
                   const char *short_version, const char *program, const char *launcher,
                   uint8_t is_tool, uint8_t expands_wildcards, uint8_t is_windowed, int32_t policy);
__attribute__((visibility("default"))) Launch JLI_Launch;

/* From the main class on, the arguments are the program's own. JDK 8 cannot say where that is. */
static int count_launcher_arguments(int argc) {
    static const char name[] = "JLI_GetAppArgIndex";
    const Module libjli = loaded_with(name);
    int (*main_class_index)(void) = (int (*)(void))module_symbol(&libjli, name);
    const int index = main_class_index ? main_class_index() : 0;
    return 0 < index && index < argc ? index : argc;
}

static bool has_next_launch(const Module *module, void *own) {
    return module->order > ((const Module *)own)->order && module_symbol(module, "JLI_Launch");
}

/* The function that would have been called without this library. */
static Launch *next_launch(void) {
    Module own = loaded_at((uintptr_t)next_launch);
    const Module next = loaded_find(has_next_launch, &own);
    return (Launch *)module_symbol(&next, "JLI_Launch");
}

int JLI_Launch(int argc, char **argv, int tool_argc, const char **tool_argv, int class_path_count,
               const char **class_path, const char *full_version, const char *short_version,
               const char *program, const char *launcher, uint8_t is_tool,
               uint8_t expands_wildcards, uint8_t is_windowed, int32_t policy) {
    const int program_errno = errno;
    const char *option = archiving_in_launch(argv, count_launcher_arguments(argc), is_tool);
    writes_archive = option;
    if (option && remove_agent())
        link_note_untraced("Java",
                           "%s has the JVM write an archive of its classes, which it cannot do "
                           "with wsviz's agent. Run it without that option",
                           option);
    errno = program_errno;
    return next_launch()(argc, argv, tool_argc, tool_argv, class_path_count, class_path,
                         full_version, short_version, program, launcher, is_tool, expands_wildcards,
                         is_windowed, policy);
}

/* A JVM that has the option and not the agent never started, as when an option is misspelt. */
__attribute__((destructor)) static void explain_java(void) {
    if (writes_archive || !loaded_named("libjvm.so").path || loaded_named(JAVA_MODULE).path)
        return;
    if (!adapter_is_built(JAVA_MODULE))
        link_note_untraced("Java", "this wsviz was built without its adapter for Java. Install "
                                   "default-jdk-headless, and build wsviz again");
    else if (!find_agent(getenv(OPTIONS_VARIABLE)))
        link_note_untraced("Java", "wsviz's agent was taken out of " OPTIONS_VARIABLE);
}

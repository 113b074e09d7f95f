/* All that wsviz knows of its adapters: how to have a program load each one. */
#pragma once

#define PRELOAD_MODULE "preload.so"
#define OPENMP_MODULE "openmp.so"
#define JAVA_MODULE "java.so"
#define JAVA_AGENT_OPTION "-agentpath:"

/* Where an item goes in a list that the user may have begun. */
typedef enum { PUT_FIRST, PUT_LAST, PUT_INSTEAD } Position;

/* An item for an environment variable: `prefix`, and then a value if it has one. */
typedef struct {
    const char *variable, *prefix, *separator;
    Position position;
} Setting;

/* If its file is there, that path is the value. The user's own libraries and tools come first. */
static const struct {
    const char *file;
    Setting setting;
} modules[] = {
    {PRELOAD_MODULE, {"LD_PRELOAD", "", ":", PUT_LAST}},
    {OPENMP_MODULE, {"OMP_TOOL_LIBRARIES", "", ":", PUT_LAST}},
    {JAVA_MODULE, {"JAVA_TOOL_OPTIONS", JAVA_AGENT_OPTION, " ", PUT_FIRST}},
};

/* AddressSanitizer will not start behind a preloaded library unless it is told to. */
#define ASAN_ANY_ORDER "verify_asan_link_order=0"
static const Setting asan_setting = {"ASAN_OPTIONS", ASAN_ANY_ORDER, ":", PUT_FIRST};

/* The value is the size of pools that the program leaves at their default. */
static const Setting pool_sizes[] = {
    {"OMP_NUM_THREADS", "", "", PUT_INSTEAD},
    {"JAVA_TOOL_OPTIONS", "-Djava.util.concurrent.ForkJoinPool.common.parallelism=", " ",
     PUT_FIRST},
};

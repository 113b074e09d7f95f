/*
 * Java's ForkJoinPool, as a JVMTI agent. Breakpoints and method events are hundreds of times too
 * slow, so it wraps a few of the pool's private methods as their classes are loaded. If one of
 * those is missing, or its class is loaded already, the program runs untraced, and a note says why.
 */
#include "adapters/java/hooks.h"

#include "adapters/observer.h"
#include "base/path.h"

#include <stdio.h>

enum { OLDEST_JDK = 17, NEWEST_JDK = 25, FIRST_WITH_AOT_CACHE = 24 };

static struct {
    char process_name[TEXT_SIZE];
    const char *wanted;  /* the class being loaded, until it has been seen */
    const char *lacking; /* in that class */
} agent;

/* ---- Wrapping the pool's classes ---- */

static void JNICALL on_class(jvmtiEnv *jvmti, UNUSED JNIEnv *jni, UNUSED jclass redefined,
                             jobject loader, const char *name, UNUSED jobject domain, jint size,
                             const unsigned char *bytes, jint *new_size,
                             unsigned char **new_bytes) {
    if (loader || !name || !agent.wanted || strcmp(name, agent.wanted) != 0)
        return;
    agent.wanted = NULL;
    ClassFile wrapped;
    agent.lacking =
        classfile_wrap(name, (ClassFile){(unsigned char *)bytes, (size_t)size}, wraps, &wrapped);
    if (agent.lacking)
        return;
    if ((*jvmti)->Allocate(jvmti, (jlong)wrapped.size, new_bytes) == JVMTI_ERROR_NONE) {
        memcpy(*new_bytes, wrapped.bytes, wrapped.size);
        *new_size = (jint)wrapped.size;
    } else {
        agent.lacking = "memory";
    }
    free(wrapped.bytes);
}

/* The option by which this JVM may have got its classes ready-loaded from a cache, or NULL. The
 * JVM's own list has the options from every source, and those from a file of flags lack "-XX:". */
static const char *cache_option(JNIEnv *jni) {
    static const char *const options[] = {"AOTCache", "SharedArchiveFile"};
    if (jvm.version < FIRST_WITH_AOT_CACHE)
        return NULL;
    jclass vm = (*jni)->FindClass(jni, "jdk/internal/misc/VM");
    jmethodID list =
        vm ? (*jni)->GetStaticMethodID(jni, vm, "getRuntimeArguments", "()[Ljava/lang/String;")
           : NULL;
    jobjectArray arguments = list ? (*jni)->CallStaticObjectMethod(jni, vm, list) : NULL;
    (*jni)->ExceptionClear(jni);
    for (jsize i = 0; arguments && i < (*jni)->GetArrayLength(jni, arguments); i++) {
        Name argument = {""};
        jstring string = (*jni)->GetObjectArrayElement(jni, arguments, i);
        reflect_append(jni, &argument, string);
        (*jni)->DeleteLocalRef(jni, string);
        const char *flag =
            argument.text + (starts_with(argument.text, "-XX:") ? strlen("-XX:") : 0);
        for (size_t k = 0; k < sizeof options / sizeof *options; k++) {
            if (starts_with(flag, options[k]))
                return options[k];
        }
    }
    return NULL;
}

/* Only a class that is being loaded can be given new methods and fields. */
static void note_early_loading(JNIEnv *jni, const char *name) {
    const char *option = cache_option(jni);
    if (option)
        link_note_untraced("Java",
                           "its AOT cache loaded the pool's classes before wsviz could wrap them. "
                           "Run it without -XX:%s",
                           option);
    else
        link_note_untraced("Java",
                           "%s was loaded before wsviz could wrap it, perhaps by another agent or "
                           "a system class loader",
                           path_name(name));
}

/* It is not initialised: the common pool must still read the properties that the program sets. */
static bool load(JNIEnv *jni, const char *name) {
    char dotted[TEXT_SIZE];
    snprintf(dotted, sizeof dotted, "%s", name);
    for (char *slash = dotted; (slash = strchr(slash, '/'));)
        *slash = '.';
    agent.wanted = name;
    jclass classes = (*jni)->FindClass(jni, "java/lang/Class");
    jmethodID for_name = (*jni)->GetStaticMethodID(
        jni, classes, "forName", "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;");
    (*jni)->CallStaticObjectMethod(jni, classes, for_name, (*jni)->NewStringUTF(jni, dotted),
                                   JNI_FALSE, NULL);
    (*jni)->ExceptionClear(jni);
    if (agent.wanted)
        note_early_loading(jni, name);
    else if (agent.lacking)
        link_note_untraced("Java", "%s is not supported, since %s lacks %s", jvm.runtime,
                           path_name(name), agent.lacking);
    return !agent.wanted && !agent.lacking;
}

/* ---- The life of the JVM ---- */

static bool listen_for(jvmtiEnv *jvmti, jvmtiEvent event, bool wanted) {
    return (*jvmti)->SetEventNotificationMode(jvmti, wanted ? JVMTI_ENABLE : JVMTI_DISABLE, event,
                                              NULL) == JVMTI_ERROR_NONE;
}

/* Watching classes load slows the JVM's start, so it is on only for these. */
static void JNICALL on_start(jvmtiEnv *jvmti, JNIEnv *jni, UNUSED jthread thread) {
    bool sound = listen_for(jvmti, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, true);
    for (const Wrap *wrap = wraps; sound && wrap->method; wrap++) {
        if (wrap == wraps || strcmp(wrap->class_name, wrap[-1].class_name) != 0)
            sound = load(jni, wrap->class_name);
    }
    listen_for(jvmti, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, false);
    if (!sound)
        return;
    hooks_start();
    listen_for(jvmti, JVMTI_EVENT_THREAD_START, true);
    listen_for(jvmti, JVMTI_EVENT_VM_DEATH, true);
}

static void JNICALL on_thread(UNUSED jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    if (!hooks_saw_task())
        reasons_see_thread(jni, thread);
}

static void JNICALL on_end(UNUSED jvmtiEnv *jvmti, UNUSED JNIEnv *jni) {
    if (!hooks_saw_task())
        reasons_tell();
}

/* As "java (Main)". The launcher's command starts with the main class or the jar. For a source
 * file, it has a class of the compiler first. */
static void name_process(jvmtiEnv *jvmti) {
    char *command = NULL;
    if ((*jvmti)->GetSystemProperty(jvmti, "sun.java.command", &command) != JVMTI_ERROR_NONE)
        return;
    char *rest = NULL;
    const char *main_name = strtok_r(command, " ", &rest);
    if (main_name && starts_with(main_name, "jdk.compiler/com.sun.tools.javac.launcher."))
        main_name = strtok_r(NULL, " ", &rest);
    if (main_name) {
        snprintf(agent.process_name, sizeof agent.process_name, "%s (%s)", link_process_name(),
                 path_name(main_name));
        link_name_process(agent.process_name);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)command);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): jvmti.h declares it */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, UNUSED char *options, UNUSED void *reserved) {
    jvmtiEnv *jvmti = NULL;
    char *version = NULL;
    if (jvm.version || (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK ||
        (*jvmti)->GetSystemProperty(jvmti, "java.vm.specification.version", &version) !=
            JVMTI_ERROR_NONE)
        return JNI_OK;
    snprintf(jvm.runtime, sizeof jvm.runtime, "Java %s", version);
    jvm.version = (int)strtol(version, NULL, 10);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)version);
    if (!observer_is_wanted(jvm.runtime))
        return JNI_OK;
    name_process(jvmti);
    if (jvm.version < OLDEST_JDK) {
        link_note_untraced("Java", "%s is not supported. wsviz needs JDK %d or later", jvm.runtime,
                           OLDEST_JDK);
        return JNI_OK;
    }
    if (jvm.version > NEWEST_JDK)
        link_note("%s has the methods that wsviz watches, but the newest JDK known to work is %d.",
                  jvm.runtime, NEWEST_JDK);
    jvm.ti = jvmti;
    const jvmtiEventCallbacks callbacks = {.VMInit = on_start,
                                           .VMDeath = on_end,
                                           .ThreadStart = on_thread,
                                           .ClassFileLoadHook = on_class};
    (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_tag_objects = true});
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    listen_for(jvmti, JVMTI_EVENT_VM_INIT, true);
    return JNI_OK;
}

/*
 * Java's ForkJoinPool, as a JVMTI agent. Breakpoints and method events are hundreds of times too
 * slow, so it wraps a few of the pool's private methods as their classes are loaded. If one of
 * those is missing, the program runs untraced, and a note says why.
 */
#include "adapters/java/hooks.h"

#include "adapters/java/reflect.h"
#include "adapters/observer.h"

#include <stdio.h>

enum { OLDEST_JDK = 17, NEWEST_JDK = 25 };

static struct {
    int version;
    char runtime[RUNTIME_SIZE];
    const char *wanted;  /* the class being loaded */
    const char *lacking; /* in that class */
} agent;

static void JNICALL on_class(jvmtiEnv *jvmti, JNIEnv *jni, jclass redefined, jobject loader,
                             const char *name, jobject domain, jint size,
                             const unsigned char *bytes, jint *new_size,
                             unsigned char **new_bytes) {
    (void)jni, (void)redefined, (void)domain;
    if (loader || !name || !agent.wanted || strcmp(name, agent.wanted) != 0)
        return;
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

/* It is not initialised: the common pool must still read the properties that the program sets. */
static bool load(JNIEnv *jni, const char *name) {
    char dotted[TEXT_SIZE];
    snprintf(dotted, sizeof dotted, "%s", name);
    for (char *slash = dotted; (slash = strchr(slash, '/'));)
        *slash = '.';
    agent.wanted = name;
    agent.lacking = "a first loading: another agent came first";
    jclass classes = (*jni)->FindClass(jni, "java/lang/Class");
    jmethodID for_name = (*jni)->GetStaticMethodID(
        jni, classes, "forName", "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;");
    (*jni)->CallStaticObjectMethod(jni, classes, for_name, (*jni)->NewStringUTF(jni, dotted),
                                   JNI_FALSE, NULL);
    (*jni)->ExceptionClear(jni);
    if (agent.lacking)
        link_note("%s is not supported, so it ran untraced: %s lacks %s.", agent.runtime, dotted,
                  agent.lacking);
    return !agent.lacking;
}

/* Watching classes load slows the JVM's start, so it is on only for these. */
static void JNICALL on_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread) {
    (void)thread;
    bool sound =
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK,
                                           NULL) == JVMTI_ERROR_NONE;
    for (const Wrap *wrap = wraps; sound && wrap->method; wrap++) {
        if (wrap == wraps || strcmp(wrap->class_name, wrap[-1].class_name) != 0)
            sound = load(jni, wrap->class_name);
    }
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_DISABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK,
                                       NULL);
    if (sound)
        hooks_start(jvmti, agent.runtime, agent.version);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): jvmti.h declares it */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)options, (void)reserved;
    jvmtiEnv *jvmti = NULL;
    char *version = NULL;
    if (agent.version || (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK ||
        (*jvmti)->GetSystemProperty(jvmti, "java.vm.specification.version", &version) !=
            JVMTI_ERROR_NONE)
        return JNI_OK;
    snprintf(agent.runtime, sizeof agent.runtime, "Java %s", version);
    agent.version = (int)strtol(version, NULL, 10);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)version);
    if (!observer_is_wanted(agent.runtime))
        return JNI_OK;
    if (agent.version < OLDEST_JDK) {
        link_note("%s is not supported, so it ran untraced: wsviz needs JDK %d or later.",
                  agent.runtime, OLDEST_JDK);
        return JNI_OK;
    }
    if (agent.version > NEWEST_JDK)
        link_note("%s has the methods that wsviz watches, but the newest JDK known to work is %d.",
                  agent.runtime, NEWEST_JDK);
    reflect_start(jvmti);
    const jvmtiEventCallbacks callbacks = {.VMInit = on_start, .ClassFileLoadHook = on_class};
    (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_tag_objects = true});
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
    return JNI_OK;
}

#include "adapters/java/reflect.h"

#include <stdio.h>

Jvm jvm;

/*
 * The JVM gives names and strings in "modified UTF-8", which differs from UTF-8 in two ways. A
 * character above U+FFFF is a pair of UTF-16 surrogates, of three bytes each. NUL is C0 80.
 *
 * A surrogate is ED, 1010xxxx (high) or 1011xxxx (low), and 10xxxxxx. It carries those 10 bits.
 */
enum { HIGH_SURROGATE = 0xA, LOW_SURROGATE = 0xB, FIRST_PAIRED = 0x10000 };

static bool is_surrogate(const uint8_t *at, int kind) {
    return at[0] == 0xED && at[1] >> 4 == kind && at[2];
}

static int surrogate_bits(const uint8_t *at) {
    return (at[1] & 0x0F) << 6 | (at[2] & 0x3F);
}

/* Appends as many whole characters as fit. A NUL, or a surrogate without its partner, becomes the
 * replacement character U+FFFD. */
static void append(Name *name, const char *modified) {
    for (const uint8_t *at = (const uint8_t *)modified; *at;) {
        char character[sizeof "\U0010FFFF"] = "\uFFFD";
        int size = 1;
        while (at[size] >> 6 == 2) /* each byte of a character after the first is 10xxxxxx */
            size++;
        if (is_surrogate(at, HIGH_SURROGATE) && is_surrogate(at + 3, LOW_SURROGATE)) {
            const int code = FIRST_PAIRED + (surrogate_bits(at) << 10 | surrogate_bits(at + 3));
            snprintf(character, sizeof character, "%c%c%c%c", 0xF0 | code >> 18,
                     0x80 | (code >> 12 & 0x3F), 0x80 | (code >> 6 & 0x3F), 0x80 | (code & 0x3F));
            size = 6;
        } else if (*at != 0xC0 && !is_surrogate(at, HIGH_SURROGATE) &&
                   !is_surrogate(at, LOW_SURROGATE)) {
            snprintf(character, sizeof character, "%.*s", size, (const char *)at);
        }
        const size_t length = strlen(name->text);
        if (length + strlen(character) >= sizeof name->text)
            return;
        memcpy(name->text + length, character, strlen(character) + 1);
        at += size;
    }
}

/* A class's signature is its name between "L" and ";". */
Name reflect_class_name(jclass class) {
    Name name = {""};
    char *signature = NULL;
    if ((*jvm.ti)->GetClassSignature(jvm.ti, class, &signature, NULL) != JVMTI_ERROR_NONE)
        return name;
    signature[strcspn(signature, ";")] = '\0';
    append(&name, signature + 1);
    (*jvm.ti)->Deallocate(jvm.ti, (unsigned char *)signature);
    return name;
}

Name reflect_type_name(JNIEnv *jni, jobject object) {
    return object ? reflect_class_name((*jni)->GetObjectClass(jni, object)) : (Name){""};
}

jclass reflect_ancestor(JNIEnv *jni, jclass class, const char *name) {
    jclass ancestor = (*jni)->NewLocalRef(jni, class);
    while (ancestor && strcmp(reflect_class_name(ancestor).text, name) != 0) {
        jclass parent = (*jni)->GetSuperclass(jni, ancestor);
        (*jni)->DeleteLocalRef(jni, ancestor);
        ancestor = parent;
    }
    return ancestor;
}

jobject reflect_field(JNIEnv *jni, jobject object, const char *class_name, const char *name,
                      const char *type) {
    jclass class =
        object ? reflect_ancestor(jni, (*jni)->GetObjectClass(jni, object), class_name) : NULL;
    jfieldID field = class ? (*jni)->GetFieldID(jni, class, name, type) : NULL;
    (*jni)->ExceptionClear(jni);
    return field ? (*jni)->GetObjectField(jni, object, field) : NULL;
}

void reflect_append(JNIEnv *jni, Name *name, jstring string) {
    const char *modified = (*jni)->GetStringUTFChars(jni, string, NULL);
    if (!modified)
        return;
    append(name, modified);
    (*jni)->ReleaseStringUTFChars(jni, string, modified);
}

Name reflect_caller(JNIEnv *jni, jint height) {
    enum { OWN_FRAMES = 2 }; /* the hook's and the wrapper's */
    jmethodID method = NULL;
    jlocation location = 0;
    jclass class = NULL;
    char *method_name = NULL;
    if ((*jvm.ti)->GetFrameLocation(jvm.ti, NULL, OWN_FRAMES + height, &method, &location) ||
        (*jvm.ti)->GetMethodDeclaringClass(jvm.ti, method, &class) ||
        (*jvm.ti)->GetMethodName(jvm.ti, method, &method_name, NULL, NULL))
        return (Name){""};
    Name name = reflect_class_name(class);
    append(&name, ".");
    append(&name, method_name);
    (*jvm.ti)->Deallocate(jvm.ti, (unsigned char *)method_name);
    (*jni)->DeleteLocalRef(jni, class);
    return name;
}

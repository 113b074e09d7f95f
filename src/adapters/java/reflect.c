#include "adapters/java/reflect.h"

#include "adapters/java/utf8.h"

static jvmtiEnv *jvmti;

void reflect_start(jvmtiEnv *environment) {
    jvmti = environment;
}

static void append(Name *name, const char *modified) {
    utf8_append_modified(name->text, sizeof name->text, modified);
}

/* A class's signature is its name between "L" and ";". */
Name reflect_class_name(jclass class) {
    Name name = {""};
    char *signature = NULL;
    if ((*jvmti)->GetClassSignature(jvmti, class, &signature, NULL) != JVMTI_ERROR_NONE)
        return name;
    signature[strcspn(signature, ";")] = '\0';
    append(&name, signature + 1);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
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
    if ((*jvmti)->GetFrameLocation(jvmti, NULL, OWN_FRAMES + height, &method, &location) ||
        (*jvmti)->GetMethodDeclaringClass(jvmti, method, &class) ||
        (*jvmti)->GetMethodName(jvmti, method, &method_name, NULL, NULL))
        return (Name){""};
    Name name = reflect_class_name(class);
    append(&name, ".");
    append(&name, method_name);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)method_name);
    (*jni)->DeleteLocalRef(jni, class);
    return name;
}

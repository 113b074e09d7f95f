/*
 * The hooks in ForkJoinPool, and the events that they stand for. The JVM finds each by its name.
 *
 * A thread outside the pool that runs tasks, as the caller of a parallel stream does, is shown as a
 * worker for as long as it does, with its submission queue as its deque.
 */
#include "adapters/java/hooks.h"
#include "adapters/observer.h"
#include "base/path.h"

#include <stdio.h>

#define POOL_CLASS "java/util/concurrent/ForkJoinPool"
#define QUEUE_CLASS POOL_CLASS "$WorkQueue"
#define COMPLETER_CLASS "java/util/concurrent/CountedCompleter"

const Wrap wraps[] = {
    {TASK_CLASS, "doExec", "wsvizBegin", "wsvizEnd", SUBJECT_THIS, .stores = true,
     .required = true},
    {TASK_CLASS, "awaitDone", "wsvizJoin", "wsvizJoined", SUBJECT_THIS, .required = true},
    {TASK_CLASS, "tryUnfork", NULL, "wsvizUnforked", SUBJECT_THIS, .required = true},
    {TASK_CLASS, "trySetCancelled", "wsvizCancel", NULL, SUBJECT_THIS},
    {TASK_CLASS, "pollNextLocalTask", NULL, "wsvizPolled", SUBJECT_RESULT},
    {TASK_CLASS, "pollTask", NULL, "wsvizPolled", SUBJECT_RESULT},
    /* These three may throw, so they can have no hook after them. */
    {TASK_CLASS, "join", "wsvizCollect", NULL, SUBJECT_THIS},
    {TASK_CLASS, "getThrowableException", "wsvizCollect", NULL, SUBJECT_THIS},
    {TASK_CLASS, "getException", "wsvizCollect", NULL, SUBJECT_THIS},
    {QUEUE_CLASS, "push", "wsvizPush", NULL, SUBJECT_ARGUMENT, .stores = true, .required = true},
    {QUEUE_CLASS, "lockedPush", "wsvizPush", NULL, SUBJECT_ARGUMENT, .stores = true},
    {POOL_CLASS, "awaitWork", "wsvizSleep", "wsvizWake", SUBJECT_NONE},
    {POOL_CLASS, "pollScan", NULL, "wsvizScanned", SUBJECT_RESULT},
    {POOL_CLASS, "getCommonPoolParallelism", NULL, "wsvizSized", SUBJECT_NONE},
    {NULL},
};

/* A task's field is 0 until it is first pushed or run. Then it is its id, shifted, and one of
 * these. */
enum { TAKEN, PUSHED, SUBMITTED, WHERE_BITS = 2, WHERE = (1 << WHERE_BITS) - 1 };

/* ForkJoinTask's status is negative once it is done. */
enum { ABNORMAL = 1 << 16, THROWN = 1 << 17 };

enum { FIRST_TO_FILL_HOLES = 22, TAG_LABEL = 2, TAG_UNSEEN = 1 };

typedef struct {
    Observer inside, outside;
    bool in_pool, asleep;
    jweak last_class;
    jlong last_tag;
} JavaThread;

static struct {
    bool started;
    pthread_key_t ending;
    _Atomic(jfieldID) id_field;
    atomic_bool has_task;
} hooks;

static _Thread_local JavaThread *current;

static void close_thread(void *argument) {
    JavaThread *thread = argument;
    observer_close(&thread->inside);
    observer_close(&thread->outside);
    free(thread);
    current = NULL;
}

void hooks_start(void) {
    hooks.started = pthread_key_create(&hooks.ending, close_thread) == 0;
}

bool hooks_saw_task(void) {
    return hooks.has_task;
}

/* ---- Classes ---- */

static const char *without_package(const Name *class_name) {
    return *class_name->text ? path_name(class_name->text) : "task";
}

/* A class's tag is its label, and whether its tasks follow one another by means other than joins.
 */
static jlong tag_of(JNIEnv *jni, JavaThread *thread, Probe *probe, jclass class) {
    if ((*jni)->IsSameObject(jni, class, thread->last_class))
        return thread->last_tag;
    jlong tag = 0;
    (*jvm.ti)->GetTag(jvm.ti, class, &tag);
    if (!tag) {
        const Name name = reflect_class_name(class);
        const bool unseen = starts_with(name.text, FUTURE_CLASS "$") ||
                            reflect_ancestor(jni, class, COMPLETER_CLASS);
        tag = (jlong)probe_intern(probe, without_package(&name)) * TAG_LABEL +
              (unseen ? TAG_UNSEEN : 0);
        (*jvm.ti)->SetTag(jvm.ti, class, tag);
    }
    if (thread->last_class)
        (*jni)->DeleteWeakGlobalRef(jni, thread->last_class);
    thread->last_class = (*jni)->NewWeakGlobalRef(jni, class);
    return thread->last_tag = tag;
}

/* The class and the message of what a task threw. */
static TextId failure_of(JNIEnv *jni, Probe *probe, jobject task) {
    jobject aux = reflect_field(jni, task, TASK_CLASS, "aux", "L" TASK_CLASS "$Aux;");
    jobject exception = reflect_field(jni, aux, TASK_CLASS "$Aux", "ex", "Ljava/lang/Throwable;");
    jstring message =
        reflect_field(jni, exception, "java/lang/Throwable", "detailMessage", "Ljava/lang/String;");
    const Name type = reflect_type_name(jni, exception);
    Name failure;
    snprintf(failure.text, sizeof failure.text, "%.200s%s",
             exception ? without_package(&type) : "an exception", message ? ": " : "");
    if (message)
        reflect_append(jni, &failure, message);
    return probe_intern(probe, failure.text);
}

/* ---- Threads ---- */

/* This claims the viewer, so the first call in a JVM must be for a task. */
static JavaThread *open_thread(JNIEnv *jni) {
    if (!hooks.started)
        return NULL;
    if (!hooks.has_task)
        hooks.has_task = true;
    Probe *probe = probe_attach(jvm.runtime);
    JavaThread *thread = current = probe ? calloc(1, sizeof *thread) : NULL;
    if (!thread)
        return NULL;
    jthread self = NULL;
    (*jvm.ti)->GetCurrentThread(jvm.ti, &self);
    thread->in_pool = self && reflect_ancestor(jni, (*jni)->GetObjectClass(jni, self),
                                               "java/util/concurrent/ForkJoinWorkerThread");
    thread->asleep = true;
    observer_open(thread->in_pool ? &thread->inside : &thread->outside,
                  probe_open(probe, thread->in_pool ? platform_cpus() : 0));
    pthread_setspecific(hooks.ending, thread);
    return thread;
}

static inline JavaThread *this_thread(JNIEnv *jni) {
    return current ? current : open_thread(jni);
}

/* For the hooks that can run before there is any task. */
static inline JavaThread *this_thread_after_task(JNIEnv *jni) {
    return hooks.has_task ? this_thread(jni) : NULL;
}

static void set_asleep(JavaThread *thread, bool asleep) {
    if (thread->asleep != asleep)
        observe(thread->inside.tracer, asleep ? EVENT_SLEEP : EVENT_WAKE, 0, 0);
    thread->asleep = asleep;
}

/* The observer for what a thread does now, with the clock read. */
static inline Observer *observer_of(JavaThread *thread) {
    Observer *observer =
        thread->in_pool || observer_has_task(&thread->inside) ? &thread->inside : &thread->outside;
    tracer_tick(observer->tracer);
    return observer;
}

/* The same for a thread that is about to take a task. */
static inline Observer *worker_of(JavaThread *thread) {
    Observer *observer = &thread->inside;
    if (!observer->tracer) {
        observer_open(observer, probe_open(thread->outside.tracer->probe, platform_cpus()));
        link_note("W%d is a thread outside the pool that ran tasks itself.",
                  observer->tracer->worker);
    }
    tracer_tick(observer->tracer);
    set_asleep(thread, false);
    return observer;
}

static void rest_if_outside(JavaThread *thread) {
    if (!thread->in_pool && !observer_has_task(&thread->inside))
        set_asleep(thread, true);
}

/* ---- Tasks ---- */

static inline TaskId id_in(jlong field) {
    return (TaskId)field >> WHERE_BITS;
}

static inline bool is_queued(jlong field) {
    return (field & WHERE) != TAKEN;
}

static TaskId introduce(JNIEnv *jni, JavaThread *thread, Tracer *tracer, jclass class,
                        EventKind kind, ForkKind fork_kind) {
    const jlong tag = tag_of(jni, thread, tracer->probe, class);
    return observe_task(tracer, kind, 0, tag & TAG_UNSEEN ? FORK_DEPENDENT : fork_kind,
                        (TextId)(tag / TAG_LABEL));
}

/* A joiner takes its task from any place in its deque. Later JDKs move the newest into the hole. */
static void take(const Observer *observer, jlong field) {
    const TaskId id = id_in(field);
    const Frame *top = observer->top;
    const bool fills = jvm.version >= FIRST_TO_FILL_HOLES && top->joins && top->awaited == id;
    if ((field & WHERE) != PUSHED)
        observe_after(observer->tracer, id);
    else if (is_own(observer->tracer, id))
        observe_pop(observer->tracer, id, fills ? PLACE_REFILLED : PLACE_HEAD);
    else
        observe_steal(observer->tracer, id, id);
}

/* A join that need not wait. */
static void collect(Observer *observer, TaskId id) {
    observe_join(observer, id);
    observe_joined(observer, JOINED_TASK);
}

/* To look a field up takes longer than all the rest of a hook. */
static jfieldID id_field(JNIEnv *jni, jclass task_class) {
    if (!hooks.id_field)
        hooks.id_field = (*jni)->GetFieldID(jni, task_class, ID_FIELD, "J");
    return hooks.id_field;
}

/* The program has taken a task out of its queue. If it then runs it, that is a direct call. */
static void take_back(JNIEnv *jni, jclass task_class, jobject task) {
    const jlong field = task ? (*jni)->GetLongField(jni, task, id_field(jni, task_class)) : 0;
    JavaThread *thread = is_queued(field) ? this_thread(jni) : NULL;
    if (!thread)
        return;
    const Observer *observer = worker_of(thread);
    take(observer, field);
    observe(observer->tracer, EVENT_CANCEL, id_in(field), CANCEL_TAKEN_BACK);
    rest_if_outside(thread);
    (*jni)->SetLongField(jni, task, id_field(jni, task_class), 0);
}

/* A pool that stops, or a worker that dies, takes each task out of its queue and cancels it. No
 * method is called for the taking in every JDK, so this asks where the cancelling came from. */
static bool is_pool_discarding(JNIEnv *jni) {
    Name caller = reflect_caller(jni, 0);
    for (jint height = 1; strstr(caller.text, ".cancel"); height++)
        caller = reflect_caller(jni, height);
    return name_is(&caller, POOL_CLASS ".tryTerminate") ||
           name_is(&caller, POOL_CLASS ".cleanQueues") ||
           name_is(&caller, POOL_CLASS ".deregisterWorker");
}

/* ---- The hooks, whose arguments are described in classfile.h ---- */

#define HOOK(Result, name, ...)                                                                    \
    JNIEXPORT Result JNICALL Java_java_util_concurrent_ForkJoinTask_wsviz##name(                   \
        JNIEnv *jni, UNUSED jclass hooked, UNUSED jobject task, __VA_ARGS__);                      \
    JNIEXPORT Result JNICALL Java_java_util_concurrent_ForkJoinTask_wsviz##name(                   \
        JNIEnv *jni, UNUSED jclass hooked, UNUSED jobject task, __VA_ARGS__)
#define BEFORE(name)                                                                               \
    HOOK(jlong, name, UNUSED jclass class, UNUSED jlong field, UNUSED jint status,                 \
         UNUSED jobject owner)
#define AFTER(name) HOOK(void, name, UNUSED jlong token, UNUSED jint status, UNUSED jint result)

BEFORE(Push) {
    JavaThread *thread = this_thread(jni);
    if (!thread)
        return 0;
    const Observer *observer = observer_of(thread);
    const bool own = thread->in_pool ? owner != NULL : observer_has_task(observer);
    const TaskId id = introduce(jni, thread, observer->tracer, class,
                                own ? EVENT_PUSH : EVENT_SUBMIT, FORK_ASYNC);
    return (jlong)(id << WHERE_BITS | (own ? PUSHED : SUBMITTED));
}

/* A task that was never pushed is a direct call. One that is done by now was cancelled. */
BEFORE(Begin) {
    const bool queued = is_queued(field);
    JavaThread *thread = queued || status >= 0 ? this_thread(jni) : NULL;
    if (!thread)
        return field;
    Observer *observer = worker_of(thread);
    const TaskId id =
        queued ? id_in(field)
               : introduce(jni, thread, observer->tracer, class, EVENT_SUBMIT, FORK_CALL);
    if (queued)
        take(observer, field);
    if (status >= 0)
        observe_begin(observer, (Frame){id});
    else
        observe(observer->tracer, EVENT_CANCEL, id, CANCEL_DROPPED);
    rest_if_outside(thread);
    return (jlong)(id << WHERE_BITS);
}

/* A StackOverflowError can pass the hooks of the tasks above this one. */
AFTER(End) {
    JavaThread *thread = this_thread_after_task(jni);
    if (!thread)
        return;
    Observer *observer = &thread->inside;
    const Frame *frame = observer->top;
    while (frame != observer->bottom && frame->task != id_in(token))
        frame--;
    if (frame == observer->bottom)
        return;
    tracer_tick(observer->tracer);
    while (observer->top > frame)
        observe_end(observer, END_PLAIN, 0);
    const bool failed = status & THROWN;
    observe_end(observer,
                failed              ? END_FAILED
                : status & ABNORMAL ? END_CANCELLED
                                    : END_PLAIN,
                failed ? failure_of(jni, observer->tracer->probe, task) : 0);
    if (failed && reflect_field(jni, task, COMPLETER_CLASS, "completer", "L" COMPLETER_CLASS ";"))
        collect(observer, id_in(token)); /* it hands its exception on by itself */
    rest_if_outside(thread);
}

BEFORE(Join) {
    JavaThread *thread = field ? this_thread(jni) : NULL;
    if (thread)
        observe_join(observer_of(thread), id_in(field));
    return field;
}

AFTER(Joined) {
    JavaThread *thread = token ? this_thread(jni) : NULL;
    if (thread)
        observe_joined(observer_of(thread), JOINED_TASK);
}

BEFORE(Collect) {
    JavaThread *thread = field && status < 0 ? this_thread(jni) : NULL;
    if (thread)
        collect(observer_of(thread), id_in(field));
    return field;
}

/* A task that was cancelled earlier stays in its queue, so it too can be discarded. */
BEFORE(Cancel) {
    const bool discarded = is_queued(field) && is_pool_discarding(jni);
    JavaThread *thread = discarded || (field && status >= 0) ? this_thread(jni) : NULL;
    if (!thread)
        return field;
    Tracer *tracer = observer_of(thread)->tracer;
    observe_after(tracer, id_in(field));
    observe(tracer, EVENT_CANCEL, id_in(field), discarded ? CANCEL_DISCARDED : CANCEL_ASKED);
    if (discarded)
        (*jni)->SetLongField(jni, task, id_field(jni, hooked), (field & ~WHERE) | TAKEN);
    return field;
}

AFTER(Unforked) {
    if (result)
        take_back(jni, hooked, task);
}

AFTER(Polled) {
    take_back(jni, hooked, task);
}

/* The pool also scans for tasks that it will run or discard, and other hooks see those. */
AFTER(Scanned) {
    const Name caller = task ? reflect_caller(jni, 0) : (Name){""};
    if (name_is(&caller, POOL_CLASS ".pollSubmission") ||
        name_is(&caller, POOL_CLASS ".drainTasksTo"))
        take_back(jni, hooked, task);
}

BEFORE(Sleep) {
    JavaThread *thread = this_thread_after_task(jni);
    if (thread && thread->in_pool && !observer_has_task(observer_of(thread)))
        set_asleep(thread, true);
    return 0;
}

AFTER(Wake) {
    JavaThread *thread = this_thread_after_task(jni);
    if (thread && thread->in_pool)
        worker_of(thread);
}

AFTER(Sized) {
    if (hooks.started && !hooks.has_task)
        reasons_see_parallelism(jni, result);
}

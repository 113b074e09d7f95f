/* Gathers evidence of what a JVM does instead of making pool tasks, so that a run with no task can
 * say why. */
#include "adapters/java/hooks.h"
#include "probe/link.h"

#include <stdatomic.h>

#define THREAD_CLASS "java/lang/Thread"
#define EXECUTOR_CLASS "java/util/concurrent/ThreadPoolExecutor"
#define RUNNABLE_TYPE "Ljava/lang/Runnable;"
#define GET_A_LARGER_POOL "For a larger pool, give wsviz -w 2 or more"

enum { FIRST_WITH_FIELD_HOLDER = 19 };

static struct {
    atomic_bool used_thread_pool, sorted_serially, futures_bypass_pool;
    atomic_uint future_threads;
} evidence;

/* The Runnable that a thread was made with. */
static jobject runnable_of(JNIEnv *jni, jthread thread) {
    if (jvm.version < FIRST_WITH_FIELD_HOLDER)
        return reflect_field(jni, thread, THREAD_CLASS, "target", RUNNABLE_TYPE);
    jobject holder =
        reflect_field(jni, thread, THREAD_CLASS, "holder", "L" THREAD_CLASS "$FieldHolder;");
    return reflect_field(jni, holder, THREAD_CLASS "$FieldHolder", "task", RUNNABLE_TYPE);
}

/* The JDK has thread pools of its own, such as the one that waits for child processes. Their thread
 * factories are classes of the JDK that a program cannot get. */
static bool belongs_to_program(JNIEnv *jni, jobject executor) {
    static const struct {
        const char *prefix;
        bool is_for_programs;
    } factories[] = {
        {"java/util/concurrent/Executors$", true},
        {"java/lang/ThreadBuilders$", true},
        {"java/", false},
        {"javax/", false},
        {"jdk/", false},
        {"sun/", false},
        {"com/sun/", false},
    };
    const Name factory =
        reflect_type_name(jni, reflect_field(jni, executor, EXECUTOR_CLASS, "threadFactory",
                                             "Ljava/util/concurrent/ThreadFactory;"));
    for (size_t i = 0; i < sizeof factories / sizeof *factories; i++) {
        if (starts_with(factory.text, factories[i].prefix))
            return factories[i].is_for_programs;
    }
    return true;
}

void reasons_see_thread(JNIEnv *jni, jthread thread) {
    jobject runnable = runnable_of(jni, thread);
    jobject executor =
        reflect_field(jni, runnable, EXECUTOR_CLASS "$Worker", "this$0", "L" EXECUTOR_CLASS ";");
    if (executor && belongs_to_program(jni, executor))
        evidence.used_thread_pool = true;
    if (starts_with(reflect_type_name(jni, runnable).text, FUTURE_CLASS "$"))
        evidence.future_threads++;
}

/* These two callers ask in order to do without a pool of one. CompletableFuture asks just once, as
 * its class is initialised, and from JDK 25 not at all. */
void reasons_see_parallelism(JNIEnv *jni, jint parallelism) {
    if (parallelism > 1 || evidence.sorted_serially) /* a program may sort very often */
        return;
    const Name caller = reflect_caller(jni, 0);
    if (name_is(&caller, "java/util/Arrays.parallelSort"))
        evidence.sorted_serially = true;
    if (name_is(&caller, FUTURE_CLASS ".<clinit>"))
        evidence.futures_bypass_pool = true;
}

void reasons_tell(void) {
    const unsigned future_threads = evidence.futures_bypass_pool ? evidence.future_threads : 0;
    if (future_threads)
        link_note_if_no_task("its common pool has one worker, so CompletableFuture started a "
                             "thread for each job instead, %u in all. " GET_A_LARGER_POOL,
                             future_threads);
    if (evidence.sorted_serially)
        link_note_if_no_task("its common pool has one worker, so Arrays.parallelSort sorted "
                             "serially. " GET_A_LARGER_POOL);
    if (evidence.used_thread_pool)
        link_note_if_no_task(
            "it used an ordinary thread pool, a ThreadPoolExecutor, and wsviz watches only "
            "ForkJoinPool. Executors.newWorkStealingPool makes one of those");
    if (!future_threads && !evidence.sorted_serially && !evidence.used_thread_pool)
        link_note_if_no_task("it gave no work to a ForkJoinPool. Any streams ran in sequence, as "
                             "even a parallel one does inside flatMap");
}

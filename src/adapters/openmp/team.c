#include "adapters/openmp/team.h"

#include "adapters/loaded.h"

#include <errno.h>

Team team;
static pthread_key_t ending;

/* ---- The process ---- */

/* The locks that tracing takes would hide races from one, and its writes would alarm the other. */
bool team_is_safe_to_watch(void) {
    const char *sanitizer = loaded_with("__tsan_init").path   ? "ThreadSanitizer"
                            : loaded_with("__msan_init").path ? "MemorySanitizer"
                                                              : NULL;
    if (sanitizer)
        link_note_untraced("OpenMP", "to watch it would change what %s reports", sanitizer);
    return !sanitizer;
}

void team_note_if_unused(void) {
    if (!team.has_region && !team.has_task)
        link_note_if_no_task("it loaded an OpenMP runtime, but opened no parallel region");
}

static void close_member(void *argument) {
    Member *member = argument;
    if (dialect.closing)
        dialect.closing(member);
    observer_close(&member->observer);
    free(member->sites);
    *member = (Member){0};
}

/* So that the copy's first task gets its note. */
static void forget_task(void) {
    team.has_task = false;
}

static void prepare(void) {
    pthread_atfork(NULL, NULL, forget_task);
    if (pthread_key_create(&ending, close_member) != 0)
        ending = (pthread_key_t)-1; /* which no thread can set, so they stay open */
}

static void use(Probe *probe) {
    static pthread_once_t prepared = PTHREAD_ONCE_INIT;
    if (!probe)
        return;
    pthread_once(&prepared, prepare);
    probe->channel->scheduler = dialect.scheduler;
    team.serial = probe_intern(probe, "(serial code)");
    team.parallel = probe_intern(probe, "(parallel region)");
    team.in_runtime = probe_intern(probe, IN_RUNTIME);
    team.probe = probe;
}

static void claim_for_region(void) {
    const int program_errno = errno;
    Clock clock = CLOCK_REAL;
    if (probe_is_offered(&clock) && clock == CLOCK_REAL)
        use(probe_attach_early(dialect.name));
    link_note_if_no_task("it ran OpenMP regions, but met no task or taskloop in them. A parallel "
                         "for makes none");
    team.has_region = true;
    errno = program_errno;
}

void team_claim_for_task(void) {
    const int program_errno = errno;
    if (observer_is_wanted("OpenMP"))
        use(probe_attach(dialect.name));
    team.has_task = true;
    errno = program_errno;
}

/* ---- Its threads ---- */

static bool in_implicit_task(const Observer *observer) {
    return observer_has_task(observer) && !observer->top->key;
}

/* Begins or ends the thread's implicit task, to match where it is. */
static void set_in_own_code(Member *member, bool in_own_code) {
    Observer *observer = &member->observer;
    member->in_own_code = in_own_code;
    if (!observer->tracer || in_own_code == in_implicit_task(observer))
        return;
    tracer_tick(observer->tracer);
    if (in_own_code)
        observe_begin(observer,
                      (Frame){observe_task(observer->tracer, EVENT_SUBMIT, 0, FORK_IMPLICIT,
                                           member->regions ? team.parallel : team.serial)});
    else
        observe_end(observer, END_PLAIN, 0);
}

bool member_open(Member *member) {
    const int program_errno = errno;
    Tracer *tracer = probe_open(team.probe, platform_cpus());
    member->sites = observer_needs(tracer, calloc(KNOWN_SITES, sizeof(KnownSite)));
    observer_open(&member->observer, tracer);
    pthread_setspecific(ending, member);
    if (dialect.opened)
        dialect.opened(member);
    tracer_tick(tracer);
    observe(tracer, EVENT_WAKE, 0, 0);
    set_in_own_code(member, member->in_own_code);
    errno = program_errno;
    return true;
}

void member_enter_region(Member *member, bool is_primary) {
    Observer *observer = &member->observer;
    if (!team.has_region)
        claim_for_region();
    member_reach_barrier(member);
    if (member_is_followed(member) && observer_has_task(observer)) {
        tracer_tick(observer->tracer);
        observe_join(observer, observer->top->task);
    }
    member->regions = is_primary ? member->regions + 1 : 1;
    member_pass_barrier(member);
}

/* An explicit task goes on only when the outermost of its regions has ended. */
void member_leave_region(Member *member) {
    Observer *observer = &member->observer;
    member_reach_barrier(member);
    member->regions -= member->regions > 0;
    if (observer_has_task(observer)) {
        tracer_tick(observer->tracer);
        observe_joined(observer, JOINED_GROUP);
    }
    member_pass_barrier(member);
}

void member_reach_barrier(Member *member) {
    set_in_own_code(member, false);
}

void member_pass_barrier(Member *member) {
    const Observer *observer = &member->observer;
    const bool in_explicit_task =
        observer_has_task(observer) && observer->top->key && !observer->top->joins;
    set_in_own_code(member, !in_explicit_task);
    member_is_followed(member);
}

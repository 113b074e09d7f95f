#!/usr/bin/env bash
# libwsviz in plugins that come and go.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

build=$(dirname "$WSVIZ")
cat >"$scratch/plugin.c" <<'END'
#include <wsviz.h>
WS_TASK(int, twice, (int, n)) { return 2 * n; }
WS_LABEL(twice, task) { return (ws_label){NAME " {}", {task->n}}; }
int run(int n) {
#ifdef LEAVES_A_JOB
    ws_job_release(ws_submit(NULL, twice, 0));
#endif
    return ws_invoke(NULL, twice, &n, n) ? -1 : n;
}
END
# Each plugin is called by a thread that outlives it. At the end, no trace of one may be left.
cat >"$scratch/host.c" <<'END'
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
static void *use_each(void *names) {
    for (char **name = names; *name; name++) {
        void *plugin = dlopen(*name, RTLD_NOW);
        printf("%d\n", ((int (*)(int))dlsym(plugin, "run"))(21));
        dlclose(plugin);
        if (dlopen(*name, RTLD_NOW | RTLD_NOLOAD))
            puts("still loaded");
    }
    return NULL;
}
int main(int count, char **words) {
    pthread_t thread;
    if (words[1][0] == '+')
        use_each(words + 2);
    else if (pthread_create(&thread, NULL, use_each, words + 1) == 0)
        pthread_join(thread, NULL);
    fflush(stdout);
    usleep(200000);
    if (fork() == 0)
        _exit(0);
    wait(&count);
    struct sigaction action;
    sigaction(SIGSEGV, NULL, &action);
    puts(action.sa_handler == SIG_DFL ? "no handler" : "a handler");
    return count != 0;
}
END
"$CC" "$scratch/host.c" -o "$scratch/host" -pthread -ldl || exit

# plugin NAME ARG...
plugin() {
    "$CC" -O2 -shared -fPIC -I"$SOURCE/src/runtime" -DNAME="\"$1\"" "$scratch/plugin.c" "${@:2}" \
        -Wl,-rpath,"$build" -pthread -o "$1.so" || fail "it does not build"
}

test_one_with_the_static_library_can_be_unloaded() {
    plugin first "$build/libwsviz.a" -DLEAVES_A_JOB
    "$scratch/host" ./first.so ./first.so ./first.so >printed || fail "status $?"
    [ "$(xargs <printed)" = "42 42 42 no handler" ] || fail "$(cat printed)"
    expect 0 run -- "$scratch/host" ./first.so ./first.so
    [ "$(xargs <out)" = "42 42 no handler" ] || fail "$(cat out)"
    expect 0 run --clock paced -- "$scratch/host" + ./first.so
    [ "$(xargs <out)" = "42 no handler" ] || fail "$(cat out)"
}

test_a_later_one_has_its_own_labels() {
    plugin first "$build/libwsviz.so.0"
    plugin later "$build/libwsviz.so.0"
    expect 0 run -o run.wst -- "$scratch/host" ./first.so ./later.so
    expect 0 export run.wst --format csv
    [ "$(grep ,submit, out | cut -d, -f7 | xargs)" = "first 21 later 21" ] || fail "$(cat out)"
}

run_tests

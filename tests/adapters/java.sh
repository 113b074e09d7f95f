#!/usr/bin/env bash
# The Java adapter, on the JDK in JAVA_HOME.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
# shellcheck source=tests/support/programs.sh
. "$(dirname "$0")/../support/programs.sh"

java=$JAVA_HOME/bin/java
version=$("$java" -XshowSettings:properties -version 2>&1 |
    sed -n 's/.*java.specification.version = //p')
"$JAVA_HOME/bin/javac" -d "$scratch" "$SOURCE"/tests/adapters/*.java || exit
jar=$scratch/pools.jar # a JVM archives only classes that come from a jar
(cd "$scratch" && "$JAVA_HOME/bin/jar" cf "$jar" Pools*.class) || exit

# prints RESULT CLASS ARG...: the JVM checks the wrapped classes, and each call from the hooks.
prints() {
    local result=$1
    shift
    watched 0 -- "$java" -Xverify:all -Xcheck:jni -cp "$scratch" "$@"
    [ "$(grep -v '^Picked up' err)" = "$result" ] || fail "$*: $(head -5 err)"
}

# pools MODE N RESULT
pools() {
    prints "$3" Pools "$1" "$2"
}

# cancels HOW COUNT: that many tasks in events.csv left their queues in that way.
cancels() {
    [ "$(grep -c ",cancel,.*,$1," events.csv)" = "$2" ] || fail "not $2 $1: $(cat events.csv)"
}

# The program has its result a moment before the last task's end is told.
is_tidy() {
    json '.status == "ok" and .pushes == .pops + .steals'
    "$WSVIZ" export run.wst --format csv >events.csv || fail "it cannot be exported"
}

test_the_classic_sum() {
    pools classic 100000000 5000000050000000
    json '.tasks == 262143 and .pushes == 262142 and .span > 0 and (.runtime | startswith("Java"))'
    is_tidy
    has events.csv ",Pools\$Sum,"
    local middle
    middle=$(awk -F, '$4 == "pop" && $9 == "middle" && $1 > 200 { print $1; exit }' events.csv)
    expect 0 frame run.wst --at "$middle" --geometry 100x40
    has out "from the middle of its deque"
    grep -A1 -B1 "popped   " out | grep -c 'Pools.Sum' | grep -qx '[23]' || fail "$(cat out)"
}

test_join_then_compute_is_serial() {
    pools serial 20000000 200000010000000
    json '.findings[0].id == "serial"'
    pools one 20000000 200000010000000
    json '.findings[0].id != "serial"'
}

test_actions_and_unforking() {
    pools action 8 8
    json '.tasks == 511'
    has_no_ghost
    every_view_works
    pools unfork 100000 5000050000
    is_tidy
    has events.csv taken-back
}

# Each has two that are polled and then run, as direct calls, and one that is never run.
test_a_polled_task_leaves_its_queue() {
    local mode
    for mode in local any submission; do
        prints 2 Removals "$mode"
        has_no_ghost
        cancels taken-back 3
        json '.tasks == 3 and .steals == 0'
    done
    prints 5 Removals drain
    has_no_ghost
    cancels taken-back 5
    json '.tasks == 1 and .steals == 3'
}

test_a_task_that_the_pool_runs_is_not_polled() {
    prints 2 Removals quiesce
    has_no_ghost
    cancels taken-back 0
}

only_discards() {
    json '.status == "ok" and .pushes == 3 and .pops + .steals == 0'
    "$WSVIZ" export run.wst --format csv >events.csv || fail "it cannot be exported"
    cancels discarded "$1"
}

test_discarded_tasks_are_neither_popped_nor_stolen() {
    prints 0 Removals shutdown
    only_discards 5
    json '.tasks == 1'
    cancels asked 1
    every_view_works
    prints 1 Removals dying
    only_discards 3
}

test_streams_futures_and_executors() {
    pools stream 1000000 1000001000000
    json '.tasks > 2 and .span == null'
    is_tidy
    every_view_works
    pools future 7 42
    json '.tasks == 2'
    pools executor 1000 499500
    json '.tasks == 1000 and .pushes == 0'
}

test_only_an_unseen_failure_is_lost() {
    pools lost 1 1
    json '.findings[] | select(.id == "lost-failure") | .text | contains("IllegalStateException: too deep")'
    pools caught 0 -1
    json '[.findings[].id] | index("lost-failure") == null'
}

test_names_outside_the_bmp() {
    prints true Names
    is_tidy
    has events.csv ",Names\$𝒮um,"
    json '.findings[] | select(.id == "lost-failure") | .text |
        contains("é€😀 a\ufffdb \ufffd!")'
}

test_many_pools() {
    pools pools 300 600
    json '.tasks == 2100 and .workers < 100'
    has_no_ghost
}

# says TEXT: the run made no task, and its only note has that text.
says() {
    json ".tasks == 0 and (.notes | length == 1 and (.[0] | contains(\"$1\")))"
}

# taskless WORKERS MODE
taskless() {
    watched 0 -w "$1" -- "$java" -Xcheck:jni -cp "$scratch" Taskless "$2"
    ! grep -v '^Picked up' err || fail "the JVM complained"
}

test_no_task_is_explained() {
    taskless 1 flat-map
    says "java (Taskless) made no task: it gave no work to a ForkJoinPool"
    taskless 1 jdk-pools
    says "it gave no work to a ForkJoinPool"
    taskless 2 fixed-pool
    says "an ordinary thread pool"
    taskless 2 own-factory
    says "an ordinary thread pool"
}

test_a_bypassed_common_pool_is_explained() {
    taskless 1 sort
    says "Arrays.parallelSort sorted serially. For a larger pool, give wsviz -w 2"
    taskless 2 sort
    json '.tasks > 0'
    taskless 1 futures
    if ((version < 25)); then
        says "CompletableFuture started a thread for each job instead, 3 in all"
    else
        json '.tasks == 3'
    fi
}

test_a_class_that_was_loaded_early_is_named() {
    watched 0 -- "$java" -cp "$scratch" -Djava.system.class.loader=Taskless\$Loader Pools action 2
    says "ForkJoinTask was loaded before wsviz could wrap it"
}

test_the_first_child_to_make_a_task_is_followed() {
    local child=("$java" -cp "$scratch")
    watched 0 -- "${child[@]}" Taskless launch "${child[@]}" Pools action 3 + "${child[@]}" Names
    json '.tasks == 15 and (.notes | length == 2)'
    has out "The tasks are those of java (Pools), which the program started."
    has out "java (Names) used Java $version, untraced: wsviz follows only the first process"
}

test_a_missing_agent_is_explained() {
    watched 0 -- env -u JAVA_TOOL_OPTIONS "$java" -cp "$jar" Pools action 2
    says "wsviz's agent was taken out of JAVA_TOOL_OPTIONS"
    mkdir adapters
    cp "$WSVIZ" .
    cp "$(dirname "$WSVIZ")/adapters/preload.so" adapters
    WSVIZ=./wsviz watched 0 -- "$java" -cp "$scratch" Taskless exit
    says "built without its adapter for Java. Install default-jdk-headless"
}

# archives OPTION ARG...: the option keeps java untraced, and it prints what it does alone.
archives() {
    local option=$1
    shift
    local command=("$java" -Xlog:disable "$@" -cp "$jar" Pools action 2)
    watched 0 -- "${command[@]}"
    says "$option has the JVM write an archive"
    "${command[@]}" 2>&1 | diff - err || fail "it printed something else alone"
}

test_an_archiving_option_is_found_wherever_it_is() {
    local option=-XX:+RecordDynamicDumpInfo
    echo "-Xss2m '$option'" >options
    printf '# a comment\n%s\n' "${option#-XX:}" >"the flags"
    echo '-XX:Flags="the flags"' >indirect
    archives $option @options
    archives $option -XX:VMOptionsFile=options
    archives $option -XX:VMOptionsFile=indirect
    JDK_JAVA_OPTIONS=$option archives $option
    JAVA_TOOL_OPTIONS="-Xss2m $option" archives $option
    _JAVA_OPTIONS=$option archives $option
    watched 0 -- "$JAVA_HOME/bin/jar" -J$option --version
    says "$option has"

    echo "# ${option#-XX:}" >"the flags"
    watched 0 -- "$java" "-XX:Flags=the flags" "-Dtext=a $option" -cp "$jar" Pools action 2 $option
    json '.tasks == 7'
}

test_an_archive_is_written_and_used() {
    local writing=(-XX:ArchiveClassesAtExit=classes.jsa)
    ((version < 19)) || writing=(-XX:+AutoCreateSharedArchive -XX:SharedArchiveFile=classes.jsa)
    watched 0 -- "$java" "${writing[@]}" -cp "$jar" Pools action 2
    says "${writing[0]%=*} has the JVM write an archive"
    watched 0 -- "$java" -Xshare:on -XX:SharedArchiveFile=classes.jsa -cp "$jar" Pools action 2
    json '.tasks == 7'
}

test_an_aot_cache_is_written_and_explained() {
    ((version >= 25)) || return 0
    watched 0 -- "$java" -XX:AOTCacheOutput=classes.aot -cp "$jar" Pools action 2
    says "-XX:AOTCacheOutput has the JVM write an archive"
    ! grep ClassFileLoadHook err || fail "classes were left out of the cache"
    watched 0 -- "$java" -XX:AOTCache=classes.aot -cp "$jar" Pools action 2
    says "its AOT cache loaded the pool's classes before wsviz could wrap them"
}

test_the_paced_clock_is_refused() {
    watched 2 --clock paced -- "$java" -cp "$scratch" Pools none 0
    json '.error | contains("--clock real")'
}

run_tests

#!/usr/bin/env bash
# Prints the figures of README.md. Name sections to run only those. Linux only; keep the machine quiet.
# shellcheck source=tests/support/tmux.sh
. "$(dirname "$0")/../support/tmux.sh"
# shellcheck source=tests/bench/peers.sh
. "$(dirname "$0")/peers.sh"
cd "$scratch" || exit

median() {
    sort -g | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'
}

row() {
    printf '%-58s %s\n' "$1" "$2"
}

# reported FILTER ARG...: the median of a figure from `wsviz run`.
reported() {
    for _ in 1 2 3 4 5; do
        "$WSVIZ" run --json "${@:2}" | jq "$1 * 10 | round / 10"
    done | median
}

# take_turns ROUNDS COMMAND...: times each as a whole process.
take_turns() {
    local round command before
    for ((round = 0; round < $1; round++)); do
        for command in "${@:2}"; do
            before=${EPOCHREALTIME/./}
            eval "$command" >/dev/null 2>&1
            echo "$(((${EPOCHREALTIME/./} - before) / 100))e-1 $command"
        done
    done >timings
}

# times_of COMMAND: in ms, from the last turns.
times_of() {
    awk -v c="$1" 'substr($0, index($0, " ") + 1) == c { print $1 + 0 }' timings | sort -g
}

# by_turns ROUNDS COMMAND...: the median time of each.
by_turns() {
    local command
    take_turns "$@"
    for command in "${@:2}"; do
        times_of "$command" | median
    done | xargs
}

ratio() {
    jq -n "($1) * 100 | round / 100"
}

cpu_ns() {
    cut -d' ' -f1 "/proc/$1/schedstat"
}

peak_mb() {
    awk '/VmHWM/ { printf "%.1f MB", $2 / 1024 }' "/proc/$1/status"
}

bench_tracing() {
    local run plain traced
    for run in "sum -t 10" "fib -n 35 -t 1"; do
        # shellcheck disable=SC2086
        {
            plain=$(reported ".elapsed / $("$WSVIZ" run --json $run | jq .tasks)" $run -w 1 --no-trace)
            traced=$(reported '(.per_worker[0] | .working + .joining) / .tasks' $run -w 1)
        }
        row "$run: a task, untraced / traced" "$plain / $traced ns; adds $(ratio "$traced - $plain")"
    done
    row "ring to report, sum -t 10" "$(reported '.events / .elapsed * 1000' -t 10) M events a second"
    row "batch -n 1M, untraced / traced" \
        "$(reported '.elapsed / 1e6' batch -n 1M --no-trace) / $(reported '.elapsed / 1e6' batch -n 1M) ms"
    row "wsviz run --clock paced" "$(by_turns 5 "$WSVIZ run --clock paced") ms"
}

# per_task TITLE PLAIN RECORDED: from the last turns of ./tasks, by the medians and by the best.
per_task() {
    local tasks pick added=
    tasks=$(./tasks "${task_arguments[@]}" 2>/dev/null)
    for pick in median "head -1"; do
        added+=$(jq -nr "[$(times_of "$2" | $pick), $(times_of "$3" | $pick)] |
            map(. * 1e6 / $tasks | round) | \"\(.[0]) + \(.[1] - .[0]) ns; \"")
    done
    row "An OpenMP task, $1" "${added%; }"
}

# openmp TITLE THREADS ARG...
openmp() {
    export OMP_NUM_THREADS=$2
    task_arguments=("${@:3}")
    local plain="./tasks ${*:3}"
    take_turns 21 "$plain" "$WSVIZ run -o run.wst -- $plain"
    per_task "$1" "$plain" "$WSVIZ run -o run.wst -- $plain"
}

# The last of those again, in the program's own CPU time.
openmp_cpu() {
    local timed=(/usr/bin/time -a -o used -f)
    for _ in {1..21}; do
        "${timed[@]}" "%U %S plain" ./tasks "${task_arguments[@]}"
        "$WSVIZ" run -o run.wst -- "${timed[@]}" "%U %S recorded" ./tasks "${task_arguments[@]}"
    done >/dev/null 2>&1
    awk '{ print 1000 * ($1 + $2), $3 }' used >timings
    per_task "in the program's CPU time" plain recorded
}

bench_adapters() {
    "$JAVA_HOME/bin/javac" -d . "$SOURCE/tests/adapters/Pools.java" || exit
    local sum="$JAVA_HOME/bin/java Pools classic 100000000" own java recorded
    read -r own java recorded < <(by_turns 15 "$WSVIZ run" "$sum" "$WSVIZ run -o run.wst -- $sum")
    row "wsviz run, traced / the sum in Java, untraced" "$own / $java ms; $(ratio "$java / $own") times"
    row "the Java sum, recorded" "$recorded ms; $(ratio "$recorded / $java") times"

    "$CC" -O2 -g -fopenmp -c "$SOURCE/tests/adapters/tasks.c" && "$CC" tasks.o -l:libomp.so.5 -o tasks || exit
    openmp "run at once" 1 fib 30
    openmp "pushed and popped" 2 unrobbed 30
    openmp "with no core left for wsviz" 2 fib 30
    openmp_cpu
    openmp "untied, with a taskyield" 2 untied 18
    openmp "with dependences" 2 chains 200000

    gcc -O2 -g -fopenmp "$SOURCE/tests/adapters/tasks.c" -o tasks || exit
    openmp "libgomp, 1 thread" 1 fib 28
    openmp "libgomp, 2 threads" 2 fib 28
}

bench_delays() {
    local delays own btop
    delays=$(dirname "$WSVIZ")/tests/delays
    own=$("$delays" first quit "$WSVIZ")
    btop=$(XDG_CONFIG_HOME=$PWD "$delays" first Total btop)
    row "first frame, wsviz / btop" "$own / $btop ms; $(ratio "$btop / $own") times"
    row "key to each view, the default run" "$("$delays" keys "" "$WSVIZ") ms"
    row "  while a real run floods the rings" "$("$delays" keys "" "$WSVIZ" fib -n 60 -t 1 --clock real) ms"
}

# recording ARG...
recording() {
    /usr/bin/time -o memory -f %M "$WSVIZ" run --json -o run.wst "$@" >out
    row "sum $*, recorded" "$(jq -r '"\(.events / 1e6 | round) M events in \(.elapsed / 1e8 | round / 10) s"' out)"
    row "  bytes an event" "$(jq "$(wc -c <run.wst) * 1000 / .events | round / 1000" out)"
    row "  peak memory, recording" "$(($(cat memory) / 1024)) MB"
    "$(dirname "$WSVIZ")/tests/seeks" run.wst
}

bench_recordings() {
    recording -t 10
    recording -t 10 -n 1500M
}

bench_screen() {
    start 80 24 wsviz
    sees "W5"
    local viewer began=$SECONDS used
    viewer=$(viewer_pid)
    until shows DONE; do sleep 0.5; done
    used=$(cpu_ns "$viewer")
    row "the default run on screen at 80x24" "$((SECONDS - began)) s"
    row "  the viewer's share of a core" "$(jq -n "$used / 1e5 / $((SECONDS - began)) | round / 100")%"
    row "  its peak memory" "$(peak_mb "$viewer")"
    row "  its output" "$(awk -v s=$((SECONDS - began)) '/wchar/ { printf "%.0f kB/s", $2 / s / 1000 }' "/proc/$viewer/io")"

    press r
    sees "steals 1"
    press Space
    sees PAUSED
    sleep 1
    used=$(cpu_ns "$viewer")
    sleep 5
    row "  its CPU time in 5 s, paused" "$(($(cpu_ns "$viewer") - used)) ns"
}

[ $# -gt 0 ] || set -- peers tracing adapters delays recordings screen
for section; do
    ("bench_$section")
done

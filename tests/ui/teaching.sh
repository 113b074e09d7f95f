#!/usr/bin/env bash
# Lessons, steering and the menu, in a real terminal.
# shellcheck source=tests/support/tmux.sh
. "$(dirname "$0")/../support/tmux.sh"

test_a_clicker_goes_through_every_lesson_and_back() {
    start 80 24 "wsviz lesson"
    local name page pages
    for name in $(lesson_names); do
        sees "▶ +[0-9]+ +$name "
        press NPage
        sees "$name 1/"
        pages=$(screen | sed -n "s|.* $name 1/\([0-9]*\).*|\1|p")
        for ((page = 2; page <= pages; page++)); do press NPage; done
        sees "$name $pages/$pages: the takeaway"
        sees "Try: wsviz"
        for ((page = 2; page <= pages; page++)); do press PPage; done
        sees "$name 1/"
        press End NPage
    done
    sees "▶ +1 +forkjoin"
    press q
    ends_tidily_with 0
}

test_a_verdict_stays_on_its_own_page() {
    start 80 24 "wsviz lesson steal"
    sees "PAUSED"
    press Right 1
    sees "Not quite"
    press End
    sees "the takeaway"
    ! shows "Not quite" || fail "the verdict came along"
    press Home Right 2
    sees "Right!"
    press Home
    sees "steal 1/"
}

test_a_lesson_takes_answers_and_lets_one_stray() {
    start 80 24 "wsviz lesson steal"
    sees "PAUSED"
    press Right
    sees "predict"
    press 1
    sees "Not quite"
    press Left 2
    sees "Right!"
    sees "stolen 4.0k ◀ from the tail"
    press l l w
    sees "3 workers"
    sees "r returns to this page"
    press r
    sees "stolen 4.0k ◀ from the tail"
    press Escape
    sees "▶ +2 +steal"
    press PPage
    sees "forkjoin .*the takeaway"
}

test_the_learner_makes_either_side_win() {
    start 80 24 "wsviz lesson race"
    sees "PAUSED"
    press End Left
    sees "your turn"
    press Down Enter Enter Up Enter Enter Enter Enter Down Enter
    sees "W1 lost its swap"
    sees "W0 POPS the task"
    press r Down Enter Enter Up Enter Enter Down Enter Enter Up Enter
    sees "W0 lost its swap"
    sees "W1 STEALS the task"
}

test_steering_branches_and_is_saved() {
    start 100 30 "wsviz -n 7999 -t 999 -w 3 --paused -o run.wst"
    sees "PAUSED"
    press Enter
    sees "select a worker"
    press : 6 Enter Up R
    sees "W2 is to rob W0"
    press Down
    sees "W2 is to rob W1"
    press Enter
    sees "W2 missed: W1's deque was empty"
    press R Enter
    sees "W2 was idle and stole 0..3,999"
    sees "paced, steered"
    press Down R
    sees "W0 has work of its own"
    press : 6 Enter Down R Enter
    sees "W1 was idle and stole 0..3,999"
    press End
    sees "result is 31996000"
    press Enter
    sees "The run is over"
    press q
    ends_tidily_with 0
    expect 0 report run.wst
    has out "--steer 6:W1:W0"
    read -ra again < <(sed -n 's/^command  wsviz //p' out)
    expect 0 run "${again[@]}" -o again.wst
    cmp <(some "$WSVIZ" export run.wst --format csv) <(some "$WSVIZ" export again.wst --format csv) || fail "it differs"
    start 100 30 "wsviz open run.wst"
    sees "PAUSED"
    press n
    sees "W1 was idle and stole 0..3,999"
    press Up Enter s
    sees "Saved as wsviz-1.wst"
    expect 0 report wsviz-1.wst
    has out "--steer 6:W1:W0,8:W2"
}

test_a_long_branch_can_be_given_up() {
    start 80 24 "wsviz -n 1G --paused"
    sees "PAUSED"
    press : 3 M Enter
    sees "event 3,000,000 "
    press d
    sees "Running: event"
    press Escape
    sees "event 3,000,000 "
    press q
    ends_tidily_with 0
}

test_only_a_paced_run_is_steered() {
    start 80 24 "wsviz --clock real --paused"
    sees "PAUSED"
    press Down Enter
    sees "Only a paced run"
}

test_stepping_inside_a_deque() {
    start 80 24 "wsviz -n 7999 -t 999 -w 2 --paused"
    sees "PAUSED"
    press : 7 Enter d
    sees "inside the deques"
    press Right
    sees "W0 stored head = 1"
    sees "inside W0's deque: head 1, tail 0"
    press d
    sees "── head ──"
}

test_the_code_follows_the_selected_worker() {
    start 80 24 "wsviz --paused"
    sees "PAUSED"
    press n c
    sees "it has no task|its stack"
    press Right Down
    sees "where W0 is"
    sees "▶ .*(fork|join|sum\(lo, hi\))"
    sees "in a join"
}

test_the_menu_changes_the_run() {
    start 100 24 "wsviz --paused -w 3 --order one"
    sees "PAUSED"
    press o
    sees "\[sum\]"
    press Right Down Left Enter
    sees "fib\(35\) +threshold 12 +3 workers, static"
    press o Up Right Enter
    sees "3 workers, static +real"
    press o Right Escape
    sees "space play"
    shows "fib\(35\)" || fail "Esc ran it"
}

run_tests

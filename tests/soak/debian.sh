#!/usr/bin/env bash
# Both bootstrap commands, in a minimal Debian. It needs root and debootstrap, and uses the release and
# the mirror that this system does.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

# The mounts are private to the command, and go with it.
inside() {
    # shellcheck disable=SC2016
    unshare --mount sh -ec 'mount -t proc proc root/proc; mount --rbind /dev root/dev
        exec chroot root env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root sh -c "cd /wsviz && $0"' "$1"
}

test_bootstrap() {
    local mirror release
    # shellcheck disable=SC2016
    read -r mirror release < <(apt-get indextargets --format '$(REPO_URI) $(RELEASE)' 'Origin: Debian' | head -1)
    debootstrap --variant=minbase "$release" root "$mirror" >log 2>&1 || fail "$(tail log)"
    cp -r /etc/apt/apt.conf.d root/etc/apt
    cp /etc/hosts /etc/resolv.conf root/etc
    git clone -q "$SOURCE" root/wsviz
    inside "./bootstrap run" >out 2>err || fail "$(tail -20 err)"
    has out 5000000050000000
    inside "./bootstrap check" >out 2>&1 || fail "$(tail -60 out)"
    has out "PASS: tests/adapters/java.sh"
    has out "PASS: tests/adapters/openmp.sh"
}

run_tests

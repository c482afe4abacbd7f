# What the install tests share: a scratch folder outside the checkout, and the main job.
# shellcheck shell=bash
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

need build install
scratch=$(mktemp -d)
trap clean_up EXIT

clean_up() {
    terminal kill-server 2>/dev/null || true
    rm -rf "$scratch"
}

terminal() {
    tmux -u -f /dev/null -S "$scratch/tmux" "$@"
}

passed() {
    printf 'PASS: %s\n' "$*"
}

# eventually COMMAND...: waits up to a minute for it to succeed.
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.1
    done
}

screen_shows() {
    grep -qE "$1" <<<"$(terminal capture-pane -p -t check)"
}

expect_screen() {
    eventually screen_shows "$1" || {
        terminal capture-pane -p -t check >&2
        die "the screen does not show: $1"
    }
}

# check_report EXAMPLE SCOPETOP...: the bundled example is a failed run.
check_report() {
    local example=$1 status=0 kind
    shift
    "$@" report --json "$example" >"$scratch/report.json" || status=$?
    kind=$(jq -r '.runs[0].verdict.kind' "$scratch/report.json")
    [[ $status == 1 && $kind == reclaim-stalled ]] ||
        die "$* report gave status $status and the verdict '$kind'"
}

# check_dashboard EXAMPLE SCOPETOP...: it draws the rings, and answers the End and q keys.
check_dashboard() {
    local example=$1
    shift
    # shellcheck disable=SC2016 # the inner shell expands these
    terminal new-session -d -s check -x 80 -y 24 -e LANG=C.UTF-8 \
        bash -c '"$@"; echo "exit status $?"; read -r' check "$@" "$example"
    expect_screen 'tasks +[0-9]+/[0-9]+'
    terminal send-keys -t check End
    expect_screen 'ENDED +488 records'
    terminal send-keys -t check q
    expect_screen 'exit status 0'
    terminal kill-server
    rm -f "$scratch/tmux"
}

# check_tap TAP SCOPETOP...: the program finds that tap, and a job starts with it loaded.
check_tap() {
    local tap=$1
    shift
    quietly "$@" record --force -o "$scratch/tap.capture" --tap -- grep -qF "$tap" /proc/self/maps
}

# check_installation PREFIX: everything is in place, and works from there.
check_installation() {
    local prefix=$1 file
    for file in man/man1/scopetop.1 man/man5/scopetop-capture.5 \
        bash-completion/completions/scopetop 'zsh/*/_scopetop' doc/scopetop/README.md; do
        compgen -G "$prefix/share/$file*" >/dev/null || die "not installed: share/$file"
    done
    (
        cd /
        check_report "$prefix/share/doc/scopetop/examples/slow-kernel" "$prefix/bin/scopetop"
        check_dashboard "$prefix/share/doc/scopetop/examples/slow-kernel" "$prefix/bin/scopetop"
        check_tap "$(find "$prefix/lib" -name libscopetop-tap.so)" "$prefix/bin/scopetop"
    )
}

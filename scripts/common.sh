# What the scripts share. Sourced by bash; progress goes to standard error.
# shellcheck shell=bash
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=${JOBS:-$(nproc)}

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
    say "$@"
    exit 2
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        die "this failed: $*"
    }
}

# The compiler, behind ccache if that is installed.
cached() {
    if command -v ccache >/dev/null; then echo "ccache $1"; else echo "$1"; fi
}

# configure_in FOLDER [ARGUMENT...]: configures once; after that, make keeps the folder up to date.
configure_in() {
    local folder=$1
    shift
    [[ -x $root/configure ]] || quietly autoreconf --install "$root"
    [[ ! -f $folder/Makefile ]] || return 0
    say "configuring in ${folder#"$root"/}"
    mkdir -p "$folder"
    # A relative path keeps the checkout's name, and any space in it, out of the Makefile.
    (cd "$folder" && quietly "$(realpath --relative-to=. "$root")/configure" "$@")
}

make_in() {
    local folder=$1
    shift
    make --no-print-directory -C "$folder" -j"$jobs" "$@"
}

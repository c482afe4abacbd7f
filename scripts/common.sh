# What the scripts share. Sourced by bash; progress goes to standard error.
# shellcheck shell=bash
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=${JOBS:-$(nproc)}

# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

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
    if have ccache; then echo "ccache $1"; else echo "$1"; fi
}

# configure_in FOLDER [ARGUMENT...]: configures once; after that, make keeps the folder up to date.
configure_in() {
    local folder=$1
    shift
    [[ -x $root/configure && -f $root/Makefile.in ]] || quietly autoreconf --install "$root"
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

# Builds the program in build/, for scripts/run, scripts/test and scripts/bench.
build_program() {
    configure_in "$root/build"
    make_in "$root/build" --silent --question scopetop 2>/dev/null || say "building"
    make_in "$root/build" --silent </dev/null >&2
}

# run_tests FOLDER [MAKE_ARGUMENT...]: runs `make check`, and closes with the count of test cases.
run_tests() {
    local folder=$1 status=0
    shift
    find "$folder" -name '*.trs' -delete
    make_in "$folder" check VERBOSE=1 "$@" || status=$?
    find "$folder" -name '*.trs' -exec awk -f "$root/scripts/count-tests.awk" {} +
    return "$status"
}

# unpack_tarball FOLDER: makes the release tarball, and unpacks it as FOLDER.
unpack_tarball() {
    configure_in "$root/build"
    quietly make_in "$root/build" dist
    mkdir -p "$1"
    tar -C "$1" --strip-components=1 -xf \
        "$root/build/scopetop-$(sed -n 's/^VERSION = //p' "$root/build/Makefile").tar.gz"
}

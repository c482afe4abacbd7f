#!/usr/bin/env bash
# tests/install/static.sh x86_64|aarch64
# The static binary works in an empty root, with no libraries, terminfo files, locales or /proc,
# and gives the same output as the ordinary build. A foreign one runs under qemu-user.
# shellcheck source=tests/install/checks.sh
source "$(dirname "$0")/checks.sh"

arch=${1:?name an architecture}
"$root/scripts/static" "$arch" >/dev/null
build_program

bare=$scratch/root
mkdir "$bare"
cp -r "$root/build-static-$arch/dist/"* "$root/examples/slow-kernel" "$bare"

emulator=()
if [[ $arch != "$(uname -m)" ]]; then
    need qemu
    emulator=("$(command -v "qemu-$arch")")
    # These libraries are the emulator's own, and of no use to a program of another architecture.
    { echo "${emulator[0]}" && ldd "${emulator[0]}" | grep -o '/[^ ]*'; } |
        xargs cp --parents --dereference -t "$bare"
fi

# For each symbol that the tap needs, the glibc release that brought it, or the version it asks for.
glibc_versions_needed() {
    local tap=$bare/libscopetop-tap.so nm=$arch-linux-gnu-nm provided symbol
    provided=$("$nm" --dynamic --defined-only "$("$arch-linux-gnu-gcc" -print-file-name=libc.so.6)")
    for symbol in $("$nm" --dynamic --undefined-only "$tap" | awk '$1 == "U" { print $2 }'); do
        grep -E " ${symbol/@/@+}(@|$)" <<<"$provided" | grep -o 'GLIBC_.*' | sort -V | sed -n 1p ||
            die "the tap needs $symbol, which is not in glibc"
    done
}

check_linking() {
    local newest
    [[ $(readelf --dynamic "$bare/scopetop") != *NEEDED* ]] || die "scopetop needs a shared library"
    newest=$(glibc_versions_needed | sort -V | tail -n 1)
    [[ $newest == GLIBC_2.* ]] || die "found no symbol in the tap"
    sort -CV <<<"$newest"$'\n'GLIBC_2.28 || die "the tap needs $newest"
    passed "$arch: scopetop is static, and the tap needs $newest"
}

check_in_empty_root() {
    local enter=(unshare "--root=$bare")
    ((EUID == 0)) || enter+=(--map-root-user)
    check_report /slow-kernel "${enter[@]}" "${emulator[@]}" /scopetop
    check_dashboard /slow-kernel "${enter[@]}" "${emulator[@]}" /scopetop
    passed "$arch: the report and the dashboard work in an empty root"
}

# Prints a command's output and its exit status.
outcome() {
    "$@" 2>&1 || echo "exit status $?"
}

expect_same() {
    diff <(outcome "$root/build/scopetop" "$@") <(outcome "${emulator[@]}" "$bare/scopetop" "$@") ||
        die "$arch differs on: scopetop $*"
    compared=$((compared + 1))
}

check_same_output() {
    local inputs=("$root/examples/slow-kernel") profiles=() path
    if [[ -n ${SCOPETOP_SHARED:-} ]]; then
        inputs+=("$SCOPETOP_SHARED"/captures/*/ "$SCOPETOP_SHARED"/captures/derived/*.jsonl)
        profiles+=("$SCOPETOP_SHARED"/profiles/*.bin)
    fi
    compared=0
    for path in "${inputs[@]}"; do
        expect_same report --json "$path"
        expect_same report "$path"
        # A capture that this architecture wrote reads the same on both.
        quietly "${emulator[@]}" "$bare/scopetop" record --force -o "$scratch/capture" "$path"
        expect_same export --to jsonl -o - "$scratch/capture"
    done
    for path in "${profiles[@]}"; do
        expect_same profile --json "$path"
    done
    passed "$arch: the same output as the ordinary build, for $compared commands"
}

check_linking
check_in_empty_root
check_same_output
if ((${#emulator[@]} == 0)); then
    check_tap "$bare/libscopetop-tap.so" "$bare/scopetop"
    passed "$arch: the tap is found beside the binary"
fi

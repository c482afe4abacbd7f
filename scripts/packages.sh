# `need JOB...` installs what packages.txt lists for those jobs and this machine lacks.
# Sourced by common.sh.
# shellcheck shell=bash

have() {
    command -v "$1" >/dev/null
}

check_passes() {
    local choice
    for choice in ${1//|/ }; do
        case $choice in
        pc:*) pkg-config --exists "${choice#pc:}" ;;
        deb:*) [[ $(dpkg-query -Wf '${db:Status-Status}' "${choice#deb:}") == installed* ]] ;;
        *) have "$choice" ;;
        esac 2>/dev/null && return
    done
    return 1
}

# The package names, in the given manager's spelling, whose checks fail.
missing_packages() {
    local manager=$1 job check apt dnf
    shift
    while read -r job check apt dnf; do
        if [[ -n $job && " $* " == *" $job "* ]] && ! check_passes "$check"; then
            if [[ $manager == dnf ]]; then echo "$dnf"; else echo "$apt"; fi
        fi
    done <"$(dirname "${BASH_SOURCE[0]}")/packages.txt" | awk '!seen[$0]++'
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    else
        have sudo || die "there is no sudo here. Have root run: $*"
        sudo "$@"
    fi
}

# Of each "a|b", the first that this release of Debian or Ubuntu has.
apt_choose() {
    local names name
    for names; do
        for name in ${names//|/ }; do
            [[ $names == *"|"* && -z $(apt-cache "${apt_options[@]}" madison "$name") ]] || break
        done
        echo "$name"
    done
}
apt_options=()

install_with_apt() {
    local names
    as_root apt-get -qq update || say "apt-get update failed; trying the lists that are here"
    mapfile -t names < <(apt_choose "$@")
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0 \
        -o DPkg::Lock::Timeout=300 install --no-install-recommends "${names[@]}"
}

need() {
    local manager=apt-get missing
    have apt-get || ! have dnf || manager=dnf
    mapfile -t missing < <(missing_packages "$manager" "$@")
    ((${#missing[@]} > 0)) || return 0
    have "$manager" || die "install your system's versions of these Debian packages: ${missing[*]}"
    [[ " ${missing[*]} " != *" - "* ]] || die "this job needs Debian or Ubuntu"

    if [[ $manager == dnf ]]; then
        say "installing missing packages with dnf (untried): ${missing[*]}"
        as_root dnf install -y "${missing[@]}"
    else
        say "installing missing packages with apt-get: ${missing[*]}"
        install_with_apt "${missing[@]}"
    fi </dev/null >&2
}

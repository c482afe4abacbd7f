#!/usr/bin/env bash
# The tarball, and a clone of the last commit, each install to a prefix and work there, with the
# sources gone, and built with no C++ compiler and no test library.
# shellcheck source=tests/install/checks.sh
source "$(dirname "$0")/checks.sh"

export CCACHE_NOHASHDIR=1 # the second build can then use the first's objects

install_from() {
    local source=$scratch/$1 prefix=$scratch/$1-prefix
    (cd "$source" && quietly ./configure --prefix="$prefix" CC="$(cached cc)" CXX=false \
        CMOCKA_LIBS=-labsent VTERM_LIBS=-labsent)
    quietly make_in "$source" install
    rm -rf "$source"
    check_installation "$prefix"
    passed "the $1 installs to a prefix and runs there"
}

unpack_tarball "$scratch/tarball"
while read -r file; do
    [[ -e $scratch/tarball/$file ]] || die "$file is not in the tarball: name it in a module.am"
done < <(git -C "$root" ls-files -- ':!.ci' ':!.git*')
install_from tarball

git -c advice.detachedHead=false clone --quiet "file://$root" "$scratch/clone"
quietly autoreconf --install "$scratch/clone"
install_from clone

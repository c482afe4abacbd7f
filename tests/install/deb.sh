#!/usr/bin/env bash
# The Debian package builds, installs with dpkg, runs, and is removed again. It needs root or sudo.
# shellcheck source=tests/install/checks.sh
source "$(dirname "$0")/checks.sh"

! check_passes deb:scopetop || die "scopetop is installed here, and this test would remove it"
package=$("$root/scripts/deb")

# Container images tell dpkg to leave out manuals and documents.
quietly as_root dpkg --path-include='/usr/share/*' --install "$package"
trap 'quietly as_root dpkg --purge scopetop; clean_up' EXIT
check_installation /usr
passed "${package##*/} installs and runs"

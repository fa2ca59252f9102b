#!/usr/bin/env bash
# Runs a Windows program under Debian 13's Wine, or one of that release's own programs, such as MinGW's compiler.
#
#   wine.sh PROGRAM.exe ARGUMENT...
#   wine.sh --exec PROGRAM ARGUMENT...
#
# Debian 12's Wine lacks a library that Go programs need. So the packages are unpacked in .drivers/wine, and their /usr
# is mounted over the machine's in a namespace, which ends with the program. Wine's prefix is in that folder too.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/..")
root=$(realpath -m "$checkout/.drivers/wine")

die() {
	echo "$*" >&2
	exit 2 # 1 would say that the driver has faults
}

program=(/usr/lib/wine/wine64 "$@")
[[ ${1:-} != --exec ]] || program=("${@:2}")

[[ $checkout != /usr/* ]] || die "The checkout must be outside /usr, which Debian 13's will hide."
[[ -L /lib ]] || die "This takes a machine whose /lib is a link into /usr, as in Debian 12."
unshare --user --map-root-user --mount true || die "This takes user namespaces."
# PoCL needs the linker, and test-windows.sh the packages after it.
"$checkout/scripts/unpack.sh" "$root" trixie amd64 wine64 wine ocl-icd-libopencl1 \
	gcc-mingw-w64-x86-64-win32 binutils bash libc-bin coreutils diffutils grep sed || exit 2

# Installing the packages would have put this library where Wine finds it.
system32=$root/prefix/drive_c/windows/system32
mkdir -p "$system32" "$root/run"
[[ -e $system32/zlib1.dll ]] || cp "$root/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$system32"

export WINEPREFIX=$root/prefix WINESERVER=/usr/lib/wine/wineserver64 XDG_RUNTIME_DIR=$root/run
export WINEDEBUG=${WINEDEBUG:--all} WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=;${WINEDLLOVERRIDES:-}"
# Go interrupts a thread by suspending it, for which Wine uses SIGUSR1. The LLVM in a Linux driver takes that signal.
export GODEBUG=asyncpreemptoff=1
unset DISPLAY WAYLAND_DISPLAY
# shellcheck disable=SC2016 # the inner shell expands these
exec unshare --user --map-root-user --mount sh -c 'mount --bind "$0/usr" /usr && exec "$@"' "$root" "${program[@]}"

#!/usr/bin/env bash
# Runs bin/clconform, or another program, with Rusticl 25.0 on llvmpipe as its only driver.
#
#   rusticl25.sh ARGUMENT...                  as in: rusticl25.sh run subgroup --profile full --out results/rusticl
#   rusticl25.sh --exec PROGRAM ARGUMENT...   for a reproducer
#
# The driver is Debian 13's, and needs that release's C library. So the packages are unpacked in .drivers/rusticl-25.0,
# and their /usr is mounted over the machine's in a namespace, which ends with the program. Paths outside /usr mean
# what they always do.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/..")
root=$checkout/.drivers/rusticl-25.0

die() {
	echo "$*" >&2
	exit 2 # 1 would say that the driver has faults
}

program=("$checkout/bin/clconform" "$@")
[[ ${1:-} != --exec ]] || program=("${@:2}")

[[ $checkout != /usr/* ]] || die "The checkout must be outside /usr, which Debian 13's will hide."
[[ -L /lib ]] || die "This takes a machine whose /lib is a link into /usr, as in Debian 12."
unshare --user --map-root-user --mount true || die "This takes user namespaces."
variables=$("$checkout/scripts/holds.sh" "$checkout/baselines/rusticl-25.0.csv") || die "Rusticl 25.0: $variables."
"$checkout/scripts/unpack.sh" "$root" trixie amd64 mesa-opencl-icd ocl-icd-libopencl1 \
	clang-19 llvm-spirv-19 spirv-tools || exit 2

# The package also lists Clover, a platform with no device.
rm -f "$root/etc/OpenCL/vendors/mesa.icd"
unset OCL_ICD_FILENAMES
export OCL_ICD_VENDORS=$root/etc/OpenCL/vendors/
for variable in $variables; do export "${variable?}"; done
# shellcheck disable=SC2016 # the inner shell expands these
exec unshare --user --map-root-user --mount sh -c 'mount --bind "$0/usr" /usr && exec "$@"' "$root" "${program[@]}"

#!/usr/bin/env bash
# Runs the arm64 executable on Debian's arm64 PoCL under qemu-user, and the tests of the reference models.
#
# Workers, PoCL's linker and the C compiler are all arm64 programs that start one another, so the kernel must hand them
# to qemu. That is arranged in a user namespace with a binfmt_misc of its own, which takes Linux 6.7 or later. Nothing is
# installed or registered on the machine: all files are in .drivers/arm64.
#
# Pages are 4 KiB. With a larger QEMU_PAGESIZE, qemu 7.2 crashes in any program that loads PoCL.
set -euo pipefail
cd "$(dirname "$0")/.."
home=$PWD/.drivers/arm64
root=$home/root
qemu=$home/qemu
work=$root/work
clconform=/work/clconform # whole: qemu takes this path for /proc/self/exe, and workers have another current folder

die() {
	echo "$*" >&2
	exit 1
}

prepare() {
	command -v apt-get >/dev/null || die "The arm64 files are Debian's packages, and there is no apt-get here."
	unshare --user --map-root-user --mount mount -t binfmt_misc none /proc/sys/fs/binfmt_misc ||
		die "This takes user namespaces that may mount binfmt_misc: Linux 6.7 or later."
	scripts/unpack.sh "$qemu" own "$(dpkg --print-architecture)" qemu-user-static
	scripts/unpack.sh "$root" own arm64 pocl-opencl-icd ocl-icd-opencl-dev gcc libc6-dev
	rm -rf "$work" "${root:?}/tmp" # PoCL's cache is there, and its compiler should run
	mkdir -p "$work" "$root"/{proc,dev,sys,tmp}
}

# What is mounted and registered here ends with the namespace.
furnish() {
	local binfmt=/proc/sys/fs/binfmt_misc folder
	mount -t binfmt_misc none "$binfmt"
	sed "s|:/usr/|:$qemu/usr/|" "$qemu/usr/lib/binfmt.d/qemu-aarch64.conf" >"$binfmt/register"
	for folder in proc dev sys; do
		mount --rbind "/$folder" "$root/$folder"
	done
	ulimit -c 0 # qemu would leave a core file for each crash
}

# Runs an arm64 program with $root as its root folder, and none of this machine's settings.
guest() { # program, argument...
	env -i PATH=/usr/bin:/bin HOME=/tmp unshare --root "$root" --wd /work "$@"
}

exits_with() { # status, program, argument...
	local want=$1 status=0
	shift
	guest "$@" >"$work/output" 2>&1 || status=$?
	((status == want)) || die "$(cat "$work/output")"$'\n'"$* exited with $status, not $want."
}

printed() {
	grep -qE "$1" "$work/output" || die "$(cat "$work/output")"$'\n'"This output lacks '$1'."
}

# Runs the cases of a table, in which each line is a verdict and a name.
judge() { # table, exit status
	local table=$1 status=$2
	cut -d ' ' -f 2 <<<"$table" >"$work/cases"
	rm -rf "$work/results"
	exits_with "$status" "$clconform" run --cases cases --out results --timeout 10m
	sed -nE 's/^\{"kind":"case".*"name":"([^"]*)","status":"([a-z]*)".*/\2 \1/p' "$work/results/results.jsonl" >"$work/seen"
	diff <(sort <<<"$table") <(sort "$work/seen") || die "$(cat "$work/output")"$'\n'"The verdicts differ."
}

# The calls that read, write and map images have 11 and 12 arguments, and arm64 has registers for eight.
host_calls='pass commands/device/claim/extensions
pass commands/device/agreement/profile
pass images/transfer/read/3d/order=rgba/pitch=both
pass images/transfer/write/3d/order=rgba/pitch=slice
pass images/transfer/map/3d/order=rgba/map=write/host=used/pitch=both
pass tensor_ext/absent/property
pass tensor_ext/absent/view
pass bandwidth/transfer/to_host/host=pinned
pass bandwidth/transfer/to_device/host=unaligned'

kernels='pass images/sample/2d/order=rgba/type=unorm_int8/filter=linear/address=clamp_to_edge/coords=unnormalized
pass images/write/edge/1d/order=rgba/type=half_float/values=saturation/color=natural
pass kernelwriter/op/elementwise/op=erf/type=float/edges=false
pass kernelwriter/cast/convert/from=uint64/to=float/saturate=false/rounding=default/width=1
pass kernelwriter/print/field/type=uint8/width=4
pass subgroup/load/emulated/memory=local/type=uint4/size=16/fit=partial/placement=striped/per_lane=4/align=128
pass subgroup/staging/product/route=emulated/type=int8/vnni=1/shape=s4_a1_b16
pass bandwidth/buffer/copy/width=4'

# These are in baselines/pocl-3.1.csv, with their reasons.
wrong_texel=images/transfer/read/1d_array/order=rgba/pitch=slice
faults="fail $wrong_texel
crash images/transfer/to_buffer/1d_buffer/order=rgba
crash images/query/kernel/1d_buffer/order=rgba
crash images/query/bad_descriptor/samples"

test_cases() {
	echo "== Calls without kernels"
	judge "$host_calls" 0
	echo "== Kernels"
	judge "$kernels" 0
	echo "== A fault and three crashes"
	judge "$faults" 1
	cp "$work/results/results.jsonl" "$work/output" # the summary words the causes differently
	printed 'the worker died of SIGSEGV in clEnqueueCopyImageToBuffer'
	printed 'the worker died of SIGABRT'
	printed 'the driver called exit\(2\) in clCreateImage'
}

test_reproducer() {
	echo "== A reproducer"
	exits_with 0 "$clconform" repro "$wrong_texel" --out bug --timeout 10m
	exits_with 0 /usr/bin/gcc -Wall -Werror bug/repro.c -lOpenCL -o bug/repro
	exits_with 1 /work/bug/repro
	printed '^seen .*, acceptable .* <- outside'
}

if [[ ${1:-} != in-namespace ]]; then
	prepare
	export CGO_ENABLED=0 GOOS=linux GOARCH=arm64
	go build -trimpath -o "$work/clconform" ./cmd/clconform
	echo "== The reference models, in which Go fuses multiplications and additions on arm64"
	go test -count=1 -timeout 30m -exec "$qemu/usr/bin/qemu-aarch64-static" ./reference/...
	exec unshare --user --map-root-user --mount scripts/test-arm64.sh in-namespace
fi

furnish
test_cases
test_reproducer
echo "All is as expected on arm64."

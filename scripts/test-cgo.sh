#!/usr/bin/env bash
# Builds the executable with cgo, as a build for Android must, and runs on PoCL 3.1 the cases that depend on how C is
# called: kernels, callbacks, threads, printing, and a crash with its backtrace.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

CGO_ENABLED=1 go build -o "$work/clconform" ./cmd/clconform
cat >"$work/cases" <<-END
	images/transfer/read/3d/order=rgba/pitch=both
	kernelwriter/print/field/type=uint8/width=4
	api/program/callback/failed_build
	api/native_kernel/arguments_are_copied
	api/thread/one_queue
	images/transfer/to_buffer/1d_buffer/order=rgba
END
variables=$(scripts/holds.sh baselines/pocl-3.1.csv)
for variable in $variables; do export "${variable?}"; done
"$work/clconform" run --cases "$work/cases" --driver .drivers/icd/pocl-3.1.icd --baseline baselines/pocl-3.1.csv \
	--out "$work/results"
grep -q 'died of SIGSEGV in clEnqueueCopyImageToBuffer.*#0 lib' "$work/results/results.jsonl" || {
	echo "PoCL's crash was not reported with a backtrace." >&2
	exit 1
}
echo "All is as expected with cgo."

#!/usr/bin/env bash
# Measures one device for docs/benchmarks.md: `bench` from cold caches, its peers, and `bench` twice more.
#
#   measure.sh FOLDER DRIVER.icd
#
# CLCONFORM and CLPEAK name the programs. CUDA's figures need a python3 with torch, and are left out without one.
set -euo pipefail
out=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$out" "$scratch/vendors"
cp "$2" "$scratch/vendors/driver.icd"
unset OCL_ICD_FILENAMES
export OCL_ICD_VENDORS=$scratch/vendors/ XDG_CACHE_HOME=$scratch CUDA_CACHE_PATH=$scratch/cuda

bench() {
	"${CLCONFORM:-bin/clconform}" bench --out "$scratch/$1" >&2
	cp "$scratch/$1/results.jsonl" "$out/run-$1.jsonl"
}

began=$(date +%s%N)
bench 1
seconds=$((($(date +%s%N) - began + 999999999) / 1000000000))

# shellcheck disable=SC2086 # CLPEAK may be a command with arguments
clpeak=$(timeout 300 ${CLPEAK:-clpeak} --global-bandwidth | awk '/float[0-9]* *:/ && $3 > best { best = $3 } END { print best + 0 }')
cuda=$(timeout 120 python3 - 2>/dev/null <<'PYTHON' || echo '{}'
import json, statistics, torch

def gbps(move, size):
    times = []
    for _ in range(24):
        start, end = torch.cuda.Event(True), torch.cuda.Event(True)
        start.record(), move(), end.record(), end.synchronize()
        times.append(start.elapsed_time(end))
    return round(size / statistics.median(times[3:]) / 1e6, 1)

a = torch.randint(0, 2**31 - 1, (1 << 29,), dtype=torch.int32, device="cuda")
b, part = torch.empty_like(a), a[: 1 << 26]
host = part.cpu().pin_memory()
print(json.dumps({
    "copy": gbps(lambda: b.copy_(a), 2 * a.nbytes),
    "to_device": gbps(lambda: part.copy_(host, non_blocking=True), part.nbytes),
    "to_host": gbps(lambda: host.copy_(part, non_blocking=True), part.nbytes),
}))
PYTHON
)
echo "{\"cold_seconds\": $seconds, \"clpeak\": $clpeak, \"cuda\": $cuda}" | tee "$out/peers.json"
bench 2
bench 3

#!/usr/bin/env bash
# Measures one device for docs/benchmark-results.md: `bench` from cold caches, its peers, and beside CUDA `bench` twice more.
#
#   measure.sh FOLDER DRIVER.icd
#
# CLCONFORM and CLPEAK name the programs; clpeak must be 2.1. CUDA's figures need a python3 with torch, and are left out without one.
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

bench 1

peer=${CLPEAK:-clpeak}
version=$("$peer" --version | grep -oE '[0-9]+\.[0-9]+\.[0-9]+' | head -1)
timeout 600 "$peer" --opencl --use-event-timer --csv-file "$scratch/clpeak.csv" >&2
# The best figure of each test, and of each kind of transfer and latency. Field 9 is the status and the unquoted value.
clpeak=$(awk -F '","' '
	$9 ~ /^ok"/ {
		name = $6 ~ /transfer|latency/ ? $7 : $6
		split($9, part, ",")
		if (part[2] > best[name] + 0) best[name] = part[2]
	}
	END { for (name in best) if (best[name] > 0) printf "\"%s\": %s\n", name, best[name] }' "$scratch/clpeak.csv" | sort | paste -sd ,)
cuda=$(timeout 120 python3 - 2>/dev/null <<'PYTHON' || echo '{}'
import json, statistics, torch

def per_nanosecond(work, size):
    times = []
    for _ in range(24):
        start, end = torch.cuda.Event(True), torch.cuda.Event(True)
        torch.cuda._sleep(500_000)  # keeps the GPU busy, so that the events leave out the host's time
        start.record(), work(), end.record(), end.synchronize()
        times.append(start.elapsed_time(end))
    return round(size / statistics.median(times[3:]) / 1e6, 1)

# The shape and the range of values are those of bandwidth/compute/tensor_cores.
def product(multiply, kind, least, end, side=8192):
    rows, columns = (torch.randint(least, end, (side, side), device="cuda").to(kind) for _ in range(2))
    return per_nanosecond(lambda: multiply(rows, columns.t()), 2 * side**3)

a = torch.randint(0, 2**31 - 1, (1 << 29,), dtype=torch.int32, device="cuda")
b, part = torch.empty_like(a), a[: 1 << 26]
host = part.cpu().pin_memory()
print(json.dumps({
    "copy": per_nanosecond(lambda: b.copy_(a), 2 * a.nbytes),
    "to_device": per_nanosecond(lambda: part.copy_(host, non_blocking=True), part.nbytes),
    "to_host": per_nanosecond(lambda: host.copy_(part, non_blocking=True), part.nbytes),
    "half": product(torch.matmul, torch.half, -8, 40),
    "bfloat16": product(torch.matmul, torch.bfloat16, -8, 40),
    "int8": product(torch._int_mm, torch.int8, -128, 128),
}))
PYTHON
)
printf '{"clpeak_version": "%s", "clpeak": {%s}, "cuda": %s}\n' "$version" "$clpeak" "$cuda" | tee "$out/peers.json"
if [[ $cuda != '{}' ]]; then
	bench 2
	bench 3
fi

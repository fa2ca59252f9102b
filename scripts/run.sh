#!/usr/bin/env bash
# Runs the quick profile and a short benchmark. Arguments, such as --device, go to both.
set -euo pipefail
cd "$(dirname "$0")/.."
out=results/$(date +%Y%m%d-%H%M%S)

# Status 1 means that the driver has faults. Finding them is the job, so it does not stop make.
clconform() { bin/clconform "$@" || (($? == 1)); }

clconform run --out "$out/run" "$@"
echo
clconform bench 'bandwidth/buffer/*/width=4' --out "$out/bench" "$@"
echo
echo "For a page to browse: bin/clconform report $out/run $out/bench --format html --output report.html"

#!/usr/bin/env bash
# Renews docs/quick-builds.csv and internal/selftest/catchers.csv. It injects every fault, and then times the quick
# profile on two drivers with empty caches.
#
#   quick-builds.sh [RUN_FOLDER...]    each folder has a quick run from another machine, and adds a column of times
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

make --no-print-directory selftest | tee "$scratch/selftest"
runs=()
for name in intel-2026.2 pocl-7.1; do
	variables=$(scripts/holds.sh "baselines/$name.csv") || { echo "$name: $variables" >&2 && exit 1; }
	# shellcheck disable=SC2086 # one word for each variable
	env $variables XDG_CACHE_HOME="$scratch/cache" bin/clconform run --driver ".drivers/icd/$name.icd" \
		--baseline "baselines/$name.csv" --flakes "baselines/$name.flakes" --out "$scratch/$name" | tail -n 1
	runs+=("$scratch/$name")
done
go run ./cli/internal/quickbuilds "$scratch/selftest" "${runs[@]}" "$@"

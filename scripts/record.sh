#!/usr/bin/env bash
# Runs the quick profile against a baseline of ours, and then renews the baseline's record of the cases that ran and of
# how the faults showed. Its entries and comments stay.
#
#   record.sh BASELINE DRIVER       run on the driver
#   record.sh BASELINE SCRIPT.sh    run through a script that stands for clconform on one driver, such as rusticl25.sh
#   record.sh BASELINE RUN_FOLDER   take a run that was made elsewhere
set -euo pipefail
cd "$(dirname "$0")/.."
baseline=$1 run=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

grep -v '^# clconform: record ' "$baseline" >"$scratch/entries.csv"
expected=(--baseline "$scratch/entries.csv")
[[ ! -e ${baseline%.csv}.flakes ]] || expected+=(--flakes "${baseline%.csv}.flakes")
if [[ ! -d $run ]]; then
	variables=$(scripts/holds.sh "$baseline") || { echo "$baseline: $variables" >&2 && exit 1; }
	command=(bin/clconform run --driver "$run")
	[[ $run != *.sh ]] || command=("$run" run)
	# shellcheck disable=SC2086 # one word for each variable
	env $variables "${command[@]}" "${expected[@]}" --out "$scratch/run" >/dev/null || (($? == 1))
	run=$scratch/run
fi
bin/clconform report "$run" "${expected[@]}" --check --output "$scratch/report" || { cat "$scratch/report" && exit 1; }
bin/clconform report "$run" --format baseline --output "$scratch/new.csv"
cp "$scratch/new.csv.record" "$baseline.record"

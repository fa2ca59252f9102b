#!/usr/bin/env bash
# Runs the Ginkgo suites on each driver in .drivers/icd that has a baseline.
set -uo pipefail
cd "$(dirname "$0")/.."
tested=0 failed=0

for icd in .drivers/icd/*.icd; do
	name=$(basename "$icd" .icd)
	flakes=baselines/$name.flakes
	if [[ $name == oclgrind-* ]]; then
		echo "Untested: the suites on $name, a simulator that is too slow for them."
	elif [[ ! -e baselines/$name.csv ]]; then
		echo "Untested: the suites on $name, whose faults are not on record in baselines/."
	else
		echo "== $name"
		[[ -e $flakes ]] || flakes=
		CLCONFORM_DRIVER=$icd CLCONFORM_BASELINE=baselines/$name.csv CLCONFORM_FLAKES=$flakes \
			go test -count=1 -timeout 15m -tags clheaders -run '^TestSuite$' ./suites/... || failed=1
		tested=1
	fi
done
if ((!tested)) && [[ -n ${CI:-} ]]; then
	echo "No driver was tested." >&2
	failed=1
fi
exit $failed

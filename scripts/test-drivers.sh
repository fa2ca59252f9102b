#!/usr/bin/env bash
# Runs the Ginkgo suites on each driver in .drivers/icd for which a baseline holds, and names the others.
#
#   test-drivers.sh [DRIVER...]    the drivers that are named, such as pocl-3.1, get only the tensor suite and a twelfth of the rest
set -uo pipefail
cd "$(dirname "$0")/.."
failed=0 sampled=" $* "

# Prints the platform and the driver version, as a baseline records them.
driver_of() {
	bin/clconform devices --json --device 0 --driver "$1" | sed -nE 's/^ *"(platform|driver)": "(.*)",$/\2/p' | paste -sd ' '
}

test_driver() ( # a subshell, for the variables
	icd=$1 name=$(basename "$icd" .icd)
	baseline=baselines/$name.csv flakes=baselines/$name.flakes
	untested() { echo "Untested: the suites on $name: $1." && exit 0; }

	[[ $name != oclgrind-* ]] || untested "it is a simulator, and too slow for them"
	[[ -e $baseline ]] || untested "its faults are not on record in baselines/"
	variables=$(scripts/holds.sh "$baseline") || untested "$variables"
	for variable in $variables; do export "${variable?}"; done
	driver=$(driver_of "$icd") || exit 1
	grep -qxF "driver $driver" "$baseline.record" || untested "its baseline was not made with $driver"

	[[ -e $flakes ]] || flakes=
	if [[ $sampled == *" $name "* ]]; then
		echo "== $name, a sample"
		run=(bin/clconform run --driver "$icd" --baseline "$baseline" --flakes "$flakes")
		"${run[@]}" tensor_ext && "${run[@]}" --shard 1/12
	else
		echo "== $name"
		# The longest goes first.
		CLCONFORM_DRIVER=$icd CLCONFORM_BASELINE=$baseline CLCONFORM_FLAKES=$flakes \
			go test -vet=off -count=1 -timeout 15m -run '^TestSuite$' ./suites/kernelwriter ./suites/...
	fi
)

for icd in .drivers/icd/*.icd; do
	test_driver "$icd" || failed=1
done
exit $failed

#!/usr/bin/env bash
# The first run: builds clconform, installs a driver if the machine has none, checks a sample and measures a little.
# Arguments, such as --device, go to both commands.
set -euo pipefail
cd "$(dirname "$0")/.."
out=results/$(date +%Y%m%d-%H%M%S) fraction=8

# The download waits for the network, and the build for the processor.
[[ $* == *--driver* ]] || scripts/drivers.sh any &
installing=$!
make --no-print-directory build
wait $installing

# A driver in .drivers is found only through these variables.
variables=()
if ! bin/clconform devices >/dev/null 2>&1 && [[ $* != *--driver* ]]; then
	scripts/drivers.sh pocl
	[[ ! -e .drivers/first/vendors ]] || variables+=("OCL_ICD_VENDORS=.drivers/first/vendors")
	[[ ! -e .drivers/first/loader ]] || variables+=("LD_LIBRARY_PATH=.drivers/first/loader${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}")
fi

# Status 1 means that the driver has faults. Finding them is the job, so it does not stop make.
clconform() { env "${variables[@]}" bin/clconform "$@" || (($? == 1)); }

clconform run --fraction $fraction --timeout 30s --out "$out/run" "$@"
echo
clconform bench 'bandwidth/buffer/*/width=4' --out "$out/bench" "$@"
cat <<END

That was a sample, about 1/$fraction of the quick profile. For all of it:
  ${variables[*]}${variables:+ }bin/clconform run${*:+ $*}
For a page to browse:
  bin/clconform report $out/run $out/bench --format html --output report.html
END

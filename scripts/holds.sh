#!/usr/bin/env bash
# Tells whether a baseline holds on this processor, by its lines "# clconform: processor" and "# clconform: environment".
# If it does, prints the variables to run the driver with. If not, prints why and exits with 1.
#
#   holds.sh BASELINE
set -euo pipefail
said() { sed -n "s/^# clconform: $1 //p" "$baseline"; }
baseline=$1

for flag in $(said processor); do
	if ! grep -qw "$flag" "${CPUINFO:-/proc/cpuinfo}"; then
		echo "its baseline holds for a processor with $flag"
		exit 1
	fi
done
said environment

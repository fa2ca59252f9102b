#!/usr/bin/env bash
# Runs the Windows executable under Wine: on PoCL 7.1 through Wine's OpenCL.dll, and on testdata/windows/driver.c.
#
#   test-windows.sh [TEST...]    as in: test-windows.sh crashes hang
#
# Wine's OpenCL.dll is no ICD loader, and Debian has no other for Windows. To test how drivers are found and kept apart,
# set OPENCL_ICD_LOADER and OPENCL_HEADERS to checkouts of Khronos's OpenCL-ICD-Loader and OpenCL-Headers.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
work=$(realpath -m ".drivers/wine/work/a földer") # paths must survive a space and a letter outside ASCII
clconform=$checkout/bin/clconform.exe
mingw=x86_64-w64-mingw32-gcc-win32
wine() { timeout 300 /usr/lib/wine/wine64 "$@" </dev/null; }

die() {
	echo "$*" >&2
	exit 1
}

exits_with() { # status, command...
	local want=$1 status=0
	shift
	"$@" >output 2>&1 || status=$?
	((status == want)) || die "$(cat output)"$'\n'"$* exited with $status, not $want."
}

printed() {
	grep -qE "$1" output || die "$(cat output)"$'\n'"This output lacks '$1'."
}

eventually() { # what, command...
	for _ in {1..600}; do
		! "${@:2}" || return 0
		sleep 0.1
	done
	die "This did not happen within a minute: $1."
}

verdicts() { # folder
	sed -nE 's/^\{"kind":"case".*"name":"([^"]*)","status":"([a-z]*)".*/\1 \2/p' "$1/results.jsonl" | sort
}

build_driver() { # name, file
	"$mingw" -shared -Wall -Werror -I . -DNAME="\"$1\"" "$checkout/testdata/windows/driver.c" -o "$2"
}

# The flags refuse GCC's additions to C, which MSVC lacks.
build_reproducer() { # folder
	exits_with 0 "$mingw" -std=c11 -Wall -Werror -Wno-unused-variable -Wpointer-arith -Wvla -I . "$1/repro.c" \
		/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/opencl.dll -o "$1/repro.exe"
}

# A program takes the OpenCL.dll that lies beside it. This one is the stand-in driver.
stand_in() { WINEDLLOVERRIDES="$WINEDLLOVERRIDES;opencl=n" wine "$@"; }
refusal=commands/reject/create/empty # it passes on that driver, unless that misbehaves

test_verdicts() {
	local cases=$checkout/testdata/windows/cases.txt
	exits_with 1 wine "$clconform" run --cases "$cases" --jobs 2 --out 'on windows\results'
	diff <(verdicts "$checkout/bin/on-linux") <(verdicts 'on windows/results') || die "$(cat output)"$'\n'"The verdicts differ."
	exits_with 0 wine "$clconform" report 'on windows\results' --format junit --output report.xml
	exits_with 0 wine "$clconform" report 'on windows\results' --format junit --output report.xml
	grep -q '<failure' report.xml || die "report.xml has no failure."
}

test_missing() {
	exits_with 0 wine "$clconform" run commands/event/info/read_buffer tensor_ext/view/create/type=uint4 \
		images/query/info/1d/order=a
	printed 'there is no clCreateCommandQueueWithProperties in the OpenCL loader'
	printed 'there is no clCreateBufferWithProperties in the OpenCL loader'
	exits_with 2 wine "$clconform" capture --out launches -- cmd
	printed 'capture does not work on Windows yet'
	exits_with 2 wine "$clconform" run --wrap gdb
	printed 'wrap does not work on Windows yet'
}

test_crashes() {
	local action cause
	DRIVER_DOES=recover exits_with 0 stand_in stand-in/clconform.exe run $refusal
	while read -r action cause; do
		DRIVER_DOES=$action exits_with 1 stand_in stand-in/clconform.exe run $refusal --out "$action"
		cp "$action/results.jsonl" output
		printed "\"status\":\"crash\".*$cause.*last words"
	done <<-'END'
		crash the worker died of SIGSEGV in clCreateBuffer
		crash-in-thread the worker died of SIGSEGV in clCreateBuffer
		exit the driver called exit\(7\) in clCreateBuffer
		flood the driver printed over 64 MiB
	END
	cp crash/results.jsonl output
	printed '#0 OpenCL.dll\+0x[0-9a-f]+\\n  #1 OpenCL.dll'
}

test_hang() {
	DRIVER_DOES=hang exits_with 1 stand_in stand-in/clconform.exe run $refusal --timeout 5s --out hang
	cp hang/results.jsonl output
	printed '"status":"timeout".*no answer within 5s in clCreateBuffer'
}

has_hung() { grep -qs hangs mark; }
has_no_process() { ! wine tasklist | grep -q clconform; }

# Sends a signal to a run whose driver hangs. Wine makes Ctrl-C of SIGINT.
stop_run() { # signal, exit status, flag...
	local status=0
	rm -f mark
	set -m # otherwise a background job ignores SIGINT
	DRIVER_DOES=hang DRIVER_MARK=Z:$work/mark WINEDLLOVERRIDES="$WINEDLLOVERRIDES;opencl=n" /usr/lib/wine/wine64 \
		stand-in/clconform.exe run --cases two --out stopped "${@:3}" </dev/null >output 2>&1 &
	set +m
	eventually "the driver hangs" has_hung
	exits_with 2 stand_in stand-in/clconform.exe run --cases two --out stopped --resume
	printed 'another run is writing'
	kill "-$1" $!
	wait $! 2>/dev/null || status=$?
	((status == $2)) || die "After SIG$1 the exit status is $status, not $2."
	eventually "the worker ends with its supervisor" has_no_process
}

test_resume() {
	printf '%s\n' commands/device/claim/type $refusal >two
	stop_run INT 130
	[[ $(verdicts stopped) == "commands/device/claim/type pass" ]] || die "Ctrl-C left these results: $(verdicts stopped)"
	stop_run KILL 137 --resume
	exits_with 0 stand_in stand-in/clconform.exe run --cases two --out stopped --resume
	[[ $(verdicts stopped | grep -c pass) == 2 ]] || die "The resumed run has these results: $(verdicts stopped)"
}

test_reproducers() {
	exits_with 0 wine "$clconform" repro images/read/1d/order=r/type=signed_int16/access=read_only/color=natural --out bug
	build_reproducer bug
	exits_with 1 wine bug/repro.exe
	printed '^seen .*, acceptable .* <- outside'

	DRIVER_DOES=crash exits_with 0 stand_in stand-in/clconform.exe repro $refusal --timeout 5s --out crash-bug
	build_reproducer crash-bug
	cp stand-in/OpenCL.dll crash-bug
	exits_with 0 stand_in crash-bug/repro.exe
	DRIVER_DOES=crash exits_with 1 stand_in crash-bug/repro.exe
	printed 'seen the exception 0xC0000005'
	DRIVER_DOES=hang exits_with 1 stand_in crash-bug/repro.exe
	printed 'seen a hang'

	build_reproducer helpers # internal/repro's TestWindowsProgram has written it
	exits_with 0 wine helpers/repro.exe
	printed 'seen 18446744073709551615 .*, acceptable \[18446744073709551613, 18446744073709551614\]  <- outside'
}

test_fuzz() {
	exits_with 0 wine "$clconform" fuzz --programs 4 --out fuzzed
	printed '^4 programs .* [1-9][0-9]* values checked, 0 findings'
	# These need functions of OpenCL 2.0, and a campaign that has checked nothing must not pass.
	exits_with 3 wine "$clconform" fuzz --target commands --programs 2
	printed 'every program was skipped'
}

test_selftest() {
	exits_with 0 wine "$clconform" selftest bandwidth/fill-stops-short
	printed '1 faults? caught, 0 survived'
}

# A vendor's own OpenCL.dll must be called, and not the one that the program would find.
test_direct() {
	mkdir "vendor's"
	build_driver vendor "vendor's/OpenCL.dll"
	DRIVER_DOES=crash exits_with 1 stand_in stand-in/clconform.exe run $refusal --driver "vendor's\\OpenCL.dll" --out direct
	cp direct/results.jsonl output
	printed '"platform":"vendor"'
	printed "again: .* --driver 'vendor''s"
}

test_loader() {
	if [[ -z ${OPENCL_ICD_LOADER:-} ]]; then
		echo "Untested: Khronos's loader. Set OPENCL_ICD_LOADER and OPENCL_HEADERS to add it."
		return
	fi
	local source=$OPENCL_ICD_LOADER/loader key='HKLM\SOFTWARE\Khronos\OpenCL\Vendors' name
	mkdir khronos
	touch khronos/icd_cmake_config.h
	"$mingw" -shared -w -I khronos -I "$OPENCL_HEADERS" -I "$source" -I "$source/../include" \
		-DCL_TARGET_OPENCL_VERSION=310 -DCL_NO_NON_ICD_DISPATCH_EXTENSION_PROTOTYPES -DCL_ENABLE_LAYERS \
		-DOPENCL_ICD_LOADER_VERSION_{MAJOR,MINOR,REV}=0 "$source"/icd*.c "$source"/windows/{*.c,OpenCL.def} \
		-lcfgmgr32 -lole32 -o khronos/OpenCL.dll
	cp "$clconform" khronos
	exits_with 3 stand_in khronos/clconform.exe devices
	printed "no OpenCL device was found: install your GPU vendor's"
	for name in first second disabled; do
		build_driver $name $name.dll
		wine reg add "$key" /v "Z:${work//\//\\}\\$name.dll" /t REG_DWORD /d "$([[ $name == disabled ]] && echo 1 || echo 0)" /f >output
	done
	exits_with 0 stand_in khronos/clconform.exe devices --json
	[[ $(grep -oE '"platform": "[a-z]*"' output | paste -sd ' ') == '"platform": "first" "platform": "second"' ]] ||
		die "$(cat output)"$'\n'"Each of the two drivers should be listed once."
	rm -f mark
	DRIVER_MARK=Z:$work/mark exits_with 0 stand_in khronos/clconform.exe run $refusal --driver second.dll
	[[ $(sort -u mark) == "second is loaded" ]] || die "$(cat mark)"$'\n'"Only the second driver should be loaded."
	wine reg delete "$key" /f >output
}

if [[ ${1:-} != in-namespace ]]; then
	[[ -e .drivers/icd/pocl-7.1.icd ]] || die "This takes PoCL 7.1, which make drivers installs with micromamba or conda."
	variables=$(scripts/holds.sh baselines/pocl-7.1.csv) || die "PoCL 7.1: $variables."
	for variable in $variables; do export "${variable?}"; done
	unset OCL_ICD_FILENAMES
	export OCL_ICD_VENDORS=$checkout/.drivers/icd/pocl-7.1.icd LC_ALL=C.UTF-8
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build -o "$clconform" ./cmd/clconform
	scripts/wine.sh --exec true
	rm -rf "$work" bin/on-linux
	mkdir -p "$work/stand-in"
	cp -r /usr/include/CL "$work"
	go test -count=1 -run WindowsProgram ./internal/repro -windows-program "$work/helpers"
	bin/clconform run --cases testdata/windows/cases.txt --jobs 2 --out bin/on-linux >/dev/null || (($? == 1))
	exec scripts/wine.sh --exec bash scripts/test-windows.sh in-namespace "$@"
fi

shift
(($#)) || set -- verdicts missing crashes hang resume reproducers fuzz selftest direct loader
cd "$work"
/usr/lib/wine/wineserver64 -p60 || true # it stays between the commands; it fails if it runs already
wine reg delete 'HKLM\SOFTWARE\Khronos' /f >output 2>&1 || true # this makes Wine's prefix too
build_driver stand-in stand-in/OpenCL.dll
cp "$clconform" stand-in
for test; do
	echo "== $test"
	"test_$test"
done
echo "All is as expected under Wine."

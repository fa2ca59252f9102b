#!/usr/bin/env bash
# Installs the OpenCL drivers that the project uses.
#
#   drivers.sh any    as pocl, unless the machine lists a driver
#   drivers.sh pocl   install PoCL: 7.1 with its files in .drivers/first if there is micromamba or conda, else Debian's
#   drivers.sh test   install the test drivers and list each as .drivers/icd/NAME.icd
#   drivers.sh sycl   as test, and the DPC++ compiler as .drivers/dpcpp/bin/icpx
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD/.drivers
conda=$(command -v micromamba || command -v conda || true)

apt_install() {
	local missing=() sudo=() package
	command -v apt-get >/dev/null || {
		echo "There is no apt-get here. Install the equivalents of: $*" >&2
		return 0
	}
	for package; do
		dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
	done
	((${#missing[@]})) || return 0
	echo "Installing with apt-get: ${missing[*]}" >&2
	((EUID == 0)) || sudo=(sudo)
	"${sudo[@]}" apt-get update -qq
	"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

conda_install() { # folder, package...
	local prefix=$root/$1
	shift
	[[ $(cat "$prefix/.installed" 2>/dev/null) == "$prefix $*" ]] && return
	echo "Installing from conda-forge into $prefix: $*" >&2
	rm -rf "$prefix"
	"$conda" create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >/dev/null
	echo "$prefix $*" >"$prefix/.installed"
}

# A baseline holds for one version of a driver, so the version is in the name.
list_debian() { # name, package, library
	local version
	version=$(dpkg-query -W -f '${Version}' "$2" 2>/dev/null | grep -oE '^[0-9]+\.[0-9]+') || return 0
	echo "$3" >"$root/icd/$1-$version.icd"
}

test_drivers() {
	apt_install ocl-icd-libopencl1 ocl-icd-opencl-dev gcc g++ gdb libc6-dev pocl-opencl-icd mesa-opencl-icd oclgrind cvise
	# Debian 12 and Ubuntu 24.04 have a SPIR-V front end of LLVM 15, and later releases one of 19.
	local llvm=15
	! apt-cache show llvm-spirv-19 clang-19 2>/dev/null | grep -qx 'Package: llvm-spirv-19' || llvm=19
	apt_install "clang-$llvm" "llvm-spirv-$llvm" spirv-tools
	# The HTML report is tested in a browser. Ubuntu's package of it is only a stub.
	command -v chromium >/dev/null || ! grep -qx ID=debian /etc/os-release || apt_install chromium
	rm -rf "$root/icd"
	mkdir -p "$root/icd"
	list_debian pocl pocl-opencl-icd "$(cat /etc/OpenCL/vendors/pocl.icd 2>/dev/null)"
	list_debian oclgrind oclgrind /usr/lib/oclgrind/liboclgrind-rt-icd.so
	[[ ! -e /etc/OpenCL/vendors/rusticl.icd ]] || list_debian rusticl mesa-opencl-icd "$(cat /etc/OpenCL/vendors/rusticl.icd)"
	if [[ -z $conda ]]; then
		echo "Untested: PoCL 7.1 and Intel's CPU runtime (tensors, sub-groups, fp16). Put micromamba or conda on PATH to add them." >&2
		[[ -z ${CI:-} ]]
		return
	fi
	conda_install pocl-7.1 pocl-cpu=7.1
	conda_install intel intel-opencl-rt=2026.2.0
	cat "$root"/pocl-7.1/etc/OpenCL/vendors/pocl.icd >"$root/icd/pocl-7.1.icd"
	cat "$root"/intel/etc/OpenCL/vendors/intel-ocl-cpu.icd >"$root/icd/intel-2026.2.icd"
}

first_driver() {
	if [[ -z $conda ]]; then
		echo "Debian's PoCL may lack tensors and sub-groups. With micromamba or conda on PATH, PoCL 7.1 is taken instead." >&2
		apt_install ocl-icd-libopencl1 pocl-opencl-icd
		return
	fi
	conda_install pocl-7.1 pocl-cpu=7.1
	rm -rf "$root/first"
	mkdir -p "$root/first/vendors"
	cp "$root"/pocl-7.1/etc/OpenCL/vendors/pocl.icd "$root/first/vendors/"
	if ! PATH=$PATH:/sbin ldconfig -p | grep 'libOpenCL\.so\.1' >/dev/null; then
		mkdir "$root/first/loader"
		ln -s "$root/pocl-7.1/lib/libOpenCL.so.1" "$root/first/loader/"
	fi
}

lists_a_driver() {
	[[ -n ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] || compgen -G "${OPENCL_VENDOR_PATH:-/etc/OpenCL/vendors}/*.icd" >/dev/null
}

case ${1:-} in
any) lists_a_driver || first_driver ;;
pocl) first_driver ;;
test) test_drivers ;;
sycl)
	[[ -n $conda ]] || {
		echo "The SYCL compiler comes from conda-forge: put micromamba or conda on PATH." >&2
		exit 1
	}
	test_drivers
	conda_install dpcpp dpcpp_linux-64=2025.3.2
	;;
*)
	echo "usage: $0 any|pocl|test|sycl" >&2
	exit 2
	;;
esac

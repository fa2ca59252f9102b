#!/usr/bin/env bash
# Unpacks Debian packages, and all that they depend on, in a folder. Nothing is installed on the machine: apt is given a
# state of its own, in which nothing is installed. A folder that already has the packages is left alone.
#
#   unpack.sh FOLDER RELEASE ARCHITECTURE PACKAGE...
#
# RELEASE is "own" for the machine's sources as they are, or a Debian code name, which is looked for on the machine's
# Debian mirror.
set -euo pipefail
folder=$(realpath -m "$1") release=$2 architecture=$3
shift 3
wanted="$release $architecture $*"
[[ $(cat "$folder/.installed" 2>/dev/null) != "$wanted" ]] || exit 0

die() {
	echo "$*" >&2
	exit 1
}

# Prints the first source in apt's settings that is Debian's main archive.
mirror() {
	# shellcheck disable=SC2016 # apt fills in the field
	apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

command -v apt-get >/dev/null || die "These are Debian's packages, and there is no apt-get here: $*"
echo "Downloading with apt-get and unpacking in $folder: $* ($architecture, $release release)" >&2
state=$folder.apt
trap 'rm -rf "$state"' EXIT
rm -rf "$folder" "$state"
mkdir -p "$folder" "$state/lists/partial" "$state/archives/partial" "$state/sources.list.d"
touch "$state/status"
cat >"$state/apt.conf" <<-END
	#clear APT::Architectures;
	#clear APT::Update::Post-Invoke-Success;
	APT::Architecture "$architecture";
	APT::Architectures { "$architecture"; };
	Dir::State "$state";
	Dir::State::status "$state/status";
	Dir::Cache "$state";
END
apt() { apt-get -qq -c "$state/apt.conf" "$@"; }

if [[ $release != own ]]; then
	address=$(mirror)
	[[ -n $address ]] || die "apt knows no Debian mirror here. If its sources name one, run apt-get update."
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $address $release main" >"$state/sources.list"
	cat >>"$state/apt.conf" <<-END
		#clear APT::Default-Release;
		Dir::Etc::SourceList "$state/sources.list";
		Dir::Etc::SourceParts "$state/sources.list.d";
	END
fi
apt update
apt install --download-only --no-install-recommends "$@"
for archive in "$state"/archives/*.deb; do
	dpkg -x "$archive" "$folder"
done
echo "$wanted" >"$folder/.installed"

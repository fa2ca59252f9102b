# Runs in the target's shell, which may be Android's. It starts the agent, after asking for the executable if the
# target has no good copy. The arguments are the executable's SHA-256 and size.
fail() {
	echo "$*" >&2
	exit 1
}
[ -t 0 ] && fail "the command gives the target a terminal, which would change the data: leave out -t"
for base in "$TMPDIR" /data/local/tmp /tmp "$HOME"; do
	[ -d "$base" ] && [ -w "$base" ] && break
done
TMPDIR=$(cd "$base" && pwd) && export TMPDIR
folder=$TMPDIR/clconform-remote-$(id -u)
mkdir -p -m 700 "$folder" && [ -O "$folder" ] && [ ! -h "$folder" ] ||
	fail "$folder is not a folder of this user: set TMPDIR on the target"
program=$folder/$1

# A target that has lost power may have a damaged copy.
is_whole() {
	[ -f "$1" ] && [ $(($(wc -c <"$1"))) = "$3" ] || return
	command -v sha256sum >/dev/null || return 0
	case $(sha256sum <"$1") in
	"$2"*) ;;
	*) return 1 ;;
	esac
}

if ! is_whole "$program" "$1" "$2"; then
	find "$folder" -maxdepth 1 -type f -mmin +600 -exec rm -f {} + 2>/dev/null
	echo
	echo "clconform: send the executable"
	head -c "$2" >"$program.$$" && is_whole "$program.$$" "$1" "$2" && chmod 700 "$program.$$" &&
		mv -f "$program.$$" "$program" || {
		rm -f "$program.$$"
		fail "the executable could not be copied to $folder"
	}
fi
touch "$program" 2>/dev/null
exec "$program" --remote-agent

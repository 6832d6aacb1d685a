# SPDX-License-Identifier: MIT
# shellcheck shell=bash
#
# What the set-up scripts share: where the cache is, how its entries are named
# and locked, and how a long step reports.

set -euo pipefail

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
export TESSERA_CACHE=${TESSERA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tessera}
[[ $TESSERA_CACHE == /* ]] || TESSERA_CACHE=$PWD/$TESSERA_CACHE
cache=$TESSERA_CACHE

# The packages have a file of their own in place of this one.
# shellcheck disable=SC2034
installed=false

die() {
	echo "tessera: $*" >&2
	exit 1
}

# words FILE: the words of a list, without its comments.
words() {
	sed 's/#.*//' "$1" | tr -s ' \t\r' '\n' | sed '/^$/d'
}

# own_files [PATHSPEC...]: the files below this folder that .gitignore lets through. The
# repository is an empty one, so that an unpacked source archive gives the same list.
own_files() (
	GIT_DIR=$(mktemp -d)
	export GIT_DIR
	trap 'rm -rf "$GIT_DIR"' EXIT
	git init --quiet --bare
	git --work-tree=. ls-files --others --exclude-standard -- "$@"
)

# debian_root TARGET OPTION...: run mmdebstrap for Debian 13. The host's proxy and time
# checks hold for the root's apt too.
debian_root() {
	mmdebstrap --variant=apt "${@:2}" \
		--aptopt="$(apt-config dump | grep -E '^Acquire::(Check-|https?::|Retries)' || echo '// defaults')" \
		trixie "$1" ${TESSERA_MIRROR:+"$TESSERA_MIRROR"}
}

# key: a short name for standard input.
key() {
	sha256sum | cut -c1-12
}

# lock NAME: hold the cache's lock of that name until this shell exits.
lock() {
	local fd
	mkdir -p "$cache/lock" "$cache/log" || die "cannot write to $cache: set TESSERA_CACHE to another folder"
	exec {fd}>"$cache/lock/$1"
	flock "$fd"
}

# step NAME PROGRESS ADVICE COMMAND...: run a long step with one line of
# progress and a log. ADVICE is what the user reads if it fails.
step() {
	local log=$cache/log/$1.log advice=$3 status
	echo "  SETUP   $2" >&2
	shift 3
	set +e
	(
		set -e
		"$@"
	) >"$log" 2>&1 </dev/null
	status=$?
	set -e
	((status == 0)) || die "$advice (log: $log)"
}

# publish NAME DIR: point build/third-party/NAME at a folder of the cache.
publish() {
	mkdir -p "$top/build/third-party"
	[[ $(readlink "$top/build/third-party/$1") == "$2" ]] || ln -sfn "$2" "$top/build/third-party/$1"
}

# overlay SOURCE... DEST: copy our files into a third-party tree. Only a file
# whose content differs gets a new time, so only that one is rebuilt.
overlay() {
	rsync --recursive --checksum --mkpath "$@"
}

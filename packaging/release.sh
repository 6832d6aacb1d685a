# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# The release's version, and its author and date from the newest entry of Debian's changelog.

changelog=$top/packaging/debian/changelog
release=$(<"$top/VERSION")
[[ $(head -n1 "$changelog") == "tessera ($release) "* &&
	$(grep -m1 '^ -- ' "$changelog") =~ ^\ --\ (.*)\ \<(.*)\>\ \ (.*)$ ]] ||
	die "$changelog does not begin with an entry for tessera $release, which VERSION names"
author=${BASH_REMATCH[1]} email=${BASH_REMATCH[2]} date=${BASH_REMATCH[3]}

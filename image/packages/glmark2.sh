# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
#
# glmark2-es2-drm and its data.

upstream=(source glmark2 'glmark2_2023.01+dfsg.orig.tar.xz'
	42348c91c96b8ae366fbf7334ebd33a2c0f7bf081a9b9a078cd9fa0218d97450)

build() {
	with_meson -Dflavors=drm-glesv2
}

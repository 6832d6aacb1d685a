# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The devices of the virtual PC.
CONFIG_I440FX=y
CONFIG_VIRTIO_PCI=y
CONFIG_VIRTIO_9P=y
CONFIG_VIRTIO_SERIAL=y

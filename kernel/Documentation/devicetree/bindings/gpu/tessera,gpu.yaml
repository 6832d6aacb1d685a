# SPDX-License-Identifier: GPL-2.0-only OR MIT
%YAML 1.2
---
$id: http://devicetree.org/schemas/gpu/tessera,gpu.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Tessera GPU and display engine

description:
  A tile-based GPU for FPGAs, with one display pipeline. Its registers give its
  version and its pixel clocks. It masters the bus with 32-bit addresses.

properties:
  compatible:
    const: tessera,gpu

  reg:
    maxItems: 1

  interrupts:
    description: One level-sensitive line, shared by the GPU and the display.
    maxItems: 1

  clocks:
    description: The GPU's clock, if software has to turn it on.
    maxItems: 1

  dma-coherent: true

  dma-noncoherent: true

required:
  - compatible
  - reg
  - interrupts

additionalProperties: false

examples:
  - |
    gpu@f1000000 {
        compatible = "tessera,gpu";
        reg = <0xf1000000 0x1000>;
        interrupts = <4>;
        dma-noncoherent;
    };

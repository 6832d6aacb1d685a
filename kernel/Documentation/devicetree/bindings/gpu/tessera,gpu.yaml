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

  dma-noncoherent:
    description:
      The CPU must be able to map memory write-combined, or else have a
      write-through data cache.

  edid:
    $ref: /schemas/types.yaml#/definitions/uint8-array
    minItems: 128
    maxItems: 256
    description:
      The monitor's EDID, as firmware read it. It is ignored unless it is valid.

  port:
    $ref: /schemas/graph.yaml#/properties/port
    description:
      The video output, if it reaches an hdmi-connector through an encoder that
      needs no driver.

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

        port {
            gpu_out: endpoint {
                remote-endpoint = <&hdmi_in>;
            };
        };
    };

    connector {
        compatible = "hdmi-connector";
        type = "a";

        port {
            hdmi_in: endpoint {
                remote-endpoint = <&gpu_out>;
            };
        };
    };

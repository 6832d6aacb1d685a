# SPDX-License-Identifier: MIT
"""The C headers: packing and unpacking, printing, and macros for the kernel."""

from collections.abc import Iterator

from spec import Enum, Field, Spec, Struct

BANNER = """\
/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Generated from gateware/spec. */
#pragma once
"""

BITS = """
#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Every host is little-endian, like the GPU. */
static inline uint32_t
tsr_get_bits(const uint32_t *words, unsigned start, unsigned width)
{
   uint64_t bits = words[start / 32];

   if (start % 32 + width > 32)
      bits |= (uint64_t)words[start / 32 + 1] << 32;
   return (bits >> start % 32) & ((1ull << width) - 1);
}

static inline void
tsr_put_bits(uint32_t *words, unsigned start, unsigned width, uint64_t value)
{
   assert(value >> width == 0);
   words[start / 32] |= (uint32_t)(value << start % 32);
   if (start % 32 + width > 32)
      words[start / 32 + 1] |= (uint32_t)(value >> (32 - start % 32));
}

static inline uint32_t
tsr_float_bits(float value)
{
   uint32_t bits;

   memcpy(&bits, &value, sizeof(bits));
   return bits;
}

static inline float
tsr_bits_float(uint32_t bits)
{
   float value;

   memcpy(&value, &bits, sizeof(value));
   return value;
}
"""

OP_INFO = """
enum tsr_format { TSR_FORMAT_ALU, TSR_FORMAT_IMM, TSR_FORMAT_MEM, TSR_FORMAT_TEX, TSR_FORMAT_FLOW };

struct tsr_op_info {
   const char *name;
   enum tsr_format format;
   enum tsr_unit unit;
   unsigned sources;
   bool saturates;
};

/* Returns NULL for a reserved opcode. */
static inline const struct tsr_op_info *
tsr_op_info(unsigned op)
{
   static const struct tsr_op_info table[128] = {
%s
   };

   return op < 128 && table[op].name ? &table[op] : NULL;
}
"""

C_TYPES = {"bool": "bool", "int": "int32_t", "float": "float"}


def _macro(*parts: str) -> str:
    return "_".join(("tsr", *parts)).upper()


def _defines(spec: Spec) -> Iterator[str]:
    for const in spec.consts:
        yield f"#define {_macro(const.name)} {const.number}"
    for register in spec.registers:
        yield f"#define {_macro('reg', register.name)} {register.offset:#05x}"
    for struct in spec.structs.values():
        yield f"#define {_macro(struct.name, 'bytes')} {(struct.bits + 7) // 8}"
        for f in struct.fields:
            word, shift = divmod(f.start, 32)
            if shift + f.width <= 32:
                name = _macro(struct.name, f.name)
                yield f"#define {name}_WORD {word}"
                yield f"#define {name}_SHIFT {shift}"
                yield f"#define {name}_MASK {f.mask >> 32 * word:#010x}u"


def _enum(enum: Enum) -> Iterator[str]:
    yield f"\nenum tsr_{enum.name} {{"
    yield from (f"   {_macro(enum.name, v.name)} = {v.number}," for v in enum.values)
    yield "};"
    texts = {"name": [v.name for v in enum.values]}
    if enum.name in ("fault", "client"):
        texts["text"] = [v.doc for v in enum.values]
    for suffix, strings in texts.items():
        yield f"\nstatic inline const char *\ntsr_{enum.name}_{suffix}(unsigned int value)\n{{"
        yield "   switch (value) {"
        for value, string in zip(enum.values, strings, strict=True):
            yield f'   case {value.number}: return "{string}";'
        yield "   default: return (void *)0;\n   }\n}"


def _leaves(spec: Spec, struct: Struct, path: str = "", start: int = 0) -> Iterator[Field]:
    """The scalar fields, with their whole paths and positions."""
    for f in struct.fields:
        if f.type in spec.structs:
            yield from _leaves(spec, spec.structs[f.type], f"{path}{f.name}.", start + f.start)
        else:
            yield Field(path + f.name, start + f.start, f.width, f.type, f.doc)


def _reserved(spec: Spec, struct: Struct) -> int:
    inner = (f for f in struct.fields if f.type in spec.structs)
    return struct.reserved | sum(_reserved(spec, spec.structs[f.type]) << f.start for f in inner)


def _c_type(spec: Spec, f: Field) -> str:
    if f.type in spec.structs:
        return f"struct tsr_{f.type}"
    return f"enum tsr_{f.type}" if f.type in spec.enums else C_TYPES.get(f.type, "uint32_t")


def _struct(spec: Spec, struct: Struct) -> Iterator[str]:
    name, words = f"tsr_{struct.name}", (struct.bits + 31) // 32
    size = _macro(struct.name, "bytes")
    leaves = list(_leaves(spec, struct))

    yield f"\nstruct {name} {{"
    yield from (f"   {_c_type(spec, f)} {f.name};" for f in struct.fields)
    yield "};"

    yield f"\nstatic inline void\n{name}_pack(void *dst, const struct {name} *v)\n{{"
    yield f"   uint32_t w[{words}] = {{0}};\n"
    for f in leaves:
        value = f"v->{f.name}"
        if f.type == "float":
            value = f"tsr_float_bits({value})"
        elif f.type == "int":
            value = f"(uint32_t){value} & {(1 << f.width) - 1:#x}u"
        yield f"   tsr_put_bits(w, {f.start}, {f.width}, {value});"
    yield f"   memcpy(dst, w, {size});\n}}"

    yield f"\nstatic inline bool\n{name}_unpack(const void *src, struct {name} *v)\n{{"
    yield f"   uint32_t w[{words}] = {{0}};\n\n   memcpy(w, src, {size});"
    for f in leaves:
        bits = f"tsr_get_bits(w, {f.start}, {f.width})"
        if f.type == "float":
            bits = f"tsr_bits_float({bits})"
        elif f.type == "int":
            bits = f"(int32_t)({bits} << {32 - f.width}) >> {32 - f.width}"
        elif f.type in spec.enums:
            bits = f"(enum tsr_{f.type}){bits}"
        yield f"   v->{f.name} = {bits};"
    masks = [_reserved(spec, struct) >> 32 * i & 0xFFFFFFFF for i in range(words)]
    checks = [f"!(w[{i}] & {mask:#x}u)" for i, mask in enumerate(masks) if mask]
    sparse = (f for f in leaves if f.type in spec.enums and not spec.enums[f.type].dense)
    checks += [f"tsr_{f.type}_name(v->{f.name})" for f in sparse]
    yield "   return " + (" &&\n          ".join(checks) or "true") + ";\n}"


def registers_header(spec: Spec) -> Iterator[str]:
    """What the kernel needs; it includes nothing."""
    yield BANNER
    yield from _defines(spec)
    for enum in spec.enums.values():
        yield from _enum(enum)


def spec_header(spec: Spec) -> Iterator[str]:
    yield BANNER + '\n#include "tsr_regs.h"\n' + BITS
    rows = (
        f'      [{op.number}] = {{"{op.name}", {_macro("format", op.format)}, '
        f"{_macro('unit', op.unit)}, {op.sources}, {str(op.saturates).lower()}}},"
        for op in spec.opcodes
    )
    yield OP_INFO % "\n".join(rows)
    for struct in spec.structs.values():
        yield from _struct(spec, struct)


def print_header(spec: Spec) -> Iterator[str]:
    formats = {"int": "%d", "hex": "0x%x", "addr": "0x%08x", "float": "%.9g"}
    yield BANNER + '\n#include <stdio.h>\n\n#include "tsr_spec.h"'
    for struct in spec.structs.values():
        name = f"tsr_{struct.name}"
        yield "\nstatic inline void"
        yield f"{name}_print(FILE *out, const struct {name} *v, int indent)\n{{"
        for f in struct.fields:
            head, value = f'   fprintf(out, "%*s{f.name}:', f"v->{f.name}"
            if f.type in spec.structs:
                yield f'{head}\\n", indent, "");'
                yield f"   tsr_{f.type}_print(out, &{value}, indent + 2);"
            elif f.type in spec.enums:
                yield f'{head} %s\\n", indent, "", tsr_{f.type}_name({value}) ?: "reserved");'
            else:
                yield f'{head} {formats.get(f.type, "%u")}\\n", indent, "", {value});'
        yield "}"

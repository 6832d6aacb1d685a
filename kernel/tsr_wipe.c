// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The job that the ring runs between the jobs of two files.
 *
 * A job starts with empty caches, but the core's RAMs keep their contents, even
 * through a reset, and a shader can read what it never wrote. Each of them is
 * handed out as a ring, so using one lap of it overwrites all of it:
 *
 * - Registers: as many warps as there are slots, each zeroing its registers.
 * - Uniforms: a dispatch for each context, each loading a full set of zeros.
 * - Coefficients: a pass with no images, whose one tile lists a ring's worth of
 *   records. They are all the same record of zeros, which covers no pixel.
 */

#include <linux/bitfield.h>

#include <drm/tessera_drm.h>

#include "tsr_device.h"
#include "tsr_gem.h"

#define TSR_CONTEXTS	   4
#define TSR_COEF_BYTES	   4096
#define TSR_SLOT_REGISTERS 32

/* Each thread of one warp lists the record once. */
#define TSR_WIPE_RECORD_BYTES (TSR_COEF_BYTES / TSR_WARP_THREADS)
#define TSR_WIPE_HEAP_PAGES   1

#define TSR_CODE_ALIGN	64
#define TSR_STATE_ALIGN 64

/* Ors a value into a field of the little-endian words of a command or an instruction. */
#define TSR_SET(words, field, value) \
	((words)[TSR_##field##_WORD] |= cpu_to_le32(FIELD_PREP(TSR_##field##_MASK, value)))

/* The shader is the second half of a draw or a dispatch. */
#define TSR_CMD_RUN_SHADER_WORD ((TSR_CMD_RUN_BYTES - TSR_SHADER_BYTES) / 4)

struct tsr_wipe_image {
	__le32 commands[TSR_CONTEXTS + 4][TSR_COMMAND_BYTES / 4];
	__le32 zero_code[TSR_SLOT_REGISTERS + 1][2] __aligned(TSR_CODE_ALIGN);
	__le32 list_code[2][2] __aligned(TSR_CODE_ALIGN);
	__le32 record[TSR_WIPE_RECORD_BYTES / 4] __aligned(TSR_RECORD_UNIT);
	__le32 zeros[TSR_MAX_UNIFORM_WORDS] __aligned(TSR_STATE_ALIGN);
};

#define TSR_ADDRESS_OF(member) (base + (u32)offsetof(struct tsr_wipe_image, member))

static void tsr_wipe_movi(__le32 *instr, u32 reg, u32 value)
{
	TSR_SET(instr, INSTR_IMM_OP, TSR_OP_MOVI);
	TSR_SET(instr, INSTR_IMM_DST, reg);
	TSR_SET(instr, INSTR_IMM_IMM, value);
}

/* Both results are r0, and the instruction before waits for it. */
static void tsr_wipe_end(__le32 (*instr)[2])
{
	TSR_SET(instr[-1], INSTR_IMM_DIST, 1);
	TSR_SET(instr[0], INSTR_ALU_OP, TSR_OP_END);
}

static void tsr_wipe_run(__le32 *command, u32 type, u32 warps, u32 code)
{
	TSR_SET(command, CMD_RUN_COMMAND, type);
	TSR_SET(command, CMD_RUN_THREADS, warps * TSR_WARP_THREADS);
	TSR_SET(command + TSR_CMD_RUN_SHADER_WORD, SHADER_CODE, code);
}

static void tsr_wipe_build(struct tsr_wipe_image *image, u32 base, u32 heap)
{
	__le32(*command)[TSR_COMMAND_BYTES / 4] = image->commands;
	u32 entry;

	for (u32 i = 0; i < TSR_SLOT_REGISTERS; i++)
		tsr_wipe_movi(image->zero_code[i], i, 0);
	tsr_wipe_end(&image->zero_code[TSR_SLOT_REGISTERS]);

	for (u32 i = 0; i < TSR_CONTEXTS; i++, command++) {
		__le32 *shader = *command + TSR_CMD_RUN_SHADER_WORD;

		tsr_wipe_run(*command, TSR_COMMAND_DISPATCH, TSR_WARP_SLOTS / TSR_CONTEXTS,
			     TSR_ADDRESS_OF(zero_code));
		TSR_SET(shader, SHADER_UNIFORMS, TSR_ADDRESS_OF(zeros));
		TSR_SET(shader, SHADER_UNIFORM_PAIRS, TSR_MAX_UNIFORM_WORDS / 2);
	}

	/* The results are zero, for the bounds of tile 0 alone, and the list entry. */
	entry = FIELD_PREP(TSR_LIST_ENTRY_UNITS_MASK, TSR_WIPE_RECORD_BYTES / TSR_RECORD_UNIT) |
		FIELD_PREP(TSR_LIST_ENTRY_ADDRESS_MASK, TSR_ADDRESS_OF(record) / TSR_RECORD_UNIT);
	tsr_wipe_movi(image->list_code[0], 0, entry);
	tsr_wipe_end(&image->list_code[1]);
	TSR_SET(image->list_code[1], INSTR_ALU_A, TSR_SRC_ZERO);
	TSR_SET(image->record, RECORD_STATE, TSR_ADDRESS_OF(zeros) / TSR_STATE_ALIGN);

	TSR_SET(command[0], CMD_TARGET_COMMAND, TSR_COMMAND_TARGET);
	TSR_SET(command[1], CMD_BEGIN_COMMAND, TSR_COMMAND_BEGIN);
	TSR_SET(command[1], CMD_BEGIN_HEAP, heap);
	TSR_SET(command[1], CMD_BEGIN_HEAP_PAGES, TSR_WIPE_HEAP_PAGES);
	tsr_wipe_run(command[2], TSR_COMMAND_DRAW, 1, TSR_ADDRESS_OF(list_code));
	TSR_SET(command[3], CMD_END_COMMAND, TSR_COMMAND_END);
}

int tsr_wipe_init(struct tsr_device *tdev)
{
	struct tsr_wipe *wipe = &tdev->wipe;
	struct tsr_kernel_bo *image, *heap;
	int ret;

	ret = tsr_vm_init_managed(&wipe->vm, tdev);
	if (ret)
		return ret;

	image = tsr_kernel_bo_create(&wipe->vm, sizeof(struct tsr_wipe_image),
				     DRM_TESSERA_BO_EXECUTE | DRM_TESSERA_BO_READ_ONLY);
	if (IS_ERR(image))
		return PTR_ERR(image);

	heap = tsr_kernel_bo_create(&wipe->vm, TSR_WIPE_HEAP_PAGES * TSR_PAGE_SIZE, 0);
	if (IS_ERR(heap))
		return PTR_ERR(heap);

	tsr_wipe_build(image->map.vaddr, image->address, heap->address);
	wipe->commands = image->address;
	wipe->size = sizeof_field(struct tsr_wipe_image, commands);
	return 0;
}

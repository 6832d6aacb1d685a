/* SPDX-License-Identifier: MIT */

	.section .start, "ax"
	.globl _start
_start:
	la	t0, trap
	csrw	mtvec, t0
	la	sp, stack_top

	/* Copies the data, and zeroes what follows it. */
	la	t0, data_start
	la	t1, data_image
	la	t2, data_end
	la	t3, bss_end
1:	li	t4, 0
	bgeu	t0, t2, 2f
	lw	t4, (t1)
2:	sw	t4, (t0)
	addi	t0, t0, 4
	addi	t1, t1, 4
	bltu	t0, t3, 1b
	j	main

trap:
	la	sp, stack_top
	csrr	a0, mcause
	csrr	a1, mepc
	j	report_trap

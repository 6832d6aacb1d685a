/* SPDX-License-Identifier: MIT */
/* Makes each allocation of an operation fail in turn, with the kernel's fault injection. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Until scarcity_end(), one of this task's allocations or copies from user space will fail. */
void scarcity_begin(pid_t task);
void scarcity_end(void);

/*
 * Runs `attempt` with its first allocation failing, then its second, until it has all
 * that it asks for. It returns whether it succeeded, or else failed cleanly.
 */
void check_scarcity(bool (*attempt)(void), const char *name);

/* From now on, allocations fail only beneath this function of the kernel's. */
void scarcity_confine(const char *function);

/* Returns 0 or the errno of one ioctl, made in scarcity. */
int scarce_call(int fd, unsigned long request, void *arg);

/* Whether an errno is success, or what a failed allocation or copy should give. */
bool is_scarce_result(int error);

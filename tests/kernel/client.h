/* SPDX-License-Identifier: MIT */
/* A well-behaved process that draws random frames, and checks each, until it is told to stop. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

/* It lies in memory that the two processes share. */
struct client {
   pid_t pid;
   atomic_bool stop;
   atomic_uint right, wrong;
};

struct client *client_start(unsigned seed);

/* Waits until it has finished one more frame. */
void client_await_frame(const struct client *client);

/* Returns how many frames were right, or 0 if any was wrong or the client failed. */
unsigned client_stop(struct client *client);

/* Returns whether every frame that it had finished was right. */
bool client_kill(struct client *client);

/* An environment variable's number. */
unsigned setting(const char *name, unsigned usual);

/* SPDX-License-Identifier: MIT */
/*
 * For libraries that are preloaded into a GL program. Linking tsr_preload.c lets
 * one replace an EGL or GL function just by defining it, even in a program that
 * finds its functions at run time.
 */
#pragma once

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>

#define TSR_PUBLIC __attribute__((visibility("default")))

/* The function that ours stands in front of. */
#define TSR_NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

/* Whether code is the program's own, and not a library's. */
static inline bool
tsr_in_main_program(void *address)
{
   struct dl_find_object found;

   return !_dl_find_object(address, &found) && !found.dlfo_link_map->l_name[0];
}

#define TSR_NO_NUMBER UINT32_MAX

/*
 * The least number from `from` upwards in a list such as "2,5-9,20-", or
 * TSR_NO_NUMBER. The list ends where it stops making sense.
 */
uint32_t tsr_list_next(const char *list, uint32_t from);

static inline bool
tsr_list_has(const char *list, uint32_t number)
{
   return tsr_list_next(list, number) == number;
}

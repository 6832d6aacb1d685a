// SPDX-License-Identifier: MIT

#include "tsr_preload.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <EGL/egl.h>

/* We link libEGL, so the global scope has all of it, behind the preloaded libraries. */
TSR_PUBLIC void *
dlopen(const char *name, int flags)
{
   const bool egl = name && (!strcmp(name, "libEGL.so") || !strcmp(name, "libEGL.so.1"));

   return TSR_NEXT(dlopen)(egl ? NULL : name, flags);
}

TSR_PUBLIC __eglMustCastToProperFunctionPointerType
eglGetProcAddress(const char *name)
{
   return dlsym(RTLD_DEFAULT, name) ?: TSR_NEXT(eglGetProcAddress)(name);
}

uint32_t
tsr_list_next(const char *list, uint32_t from)
{
   unsigned long long least = TSR_NO_NUMBER;

   while (isdigit((unsigned char)*list)) {
      char *end;
      unsigned long long first = strtoull(list, &end, 10), last = first;

      if (*end == '-')
         last = isdigit((unsigned char)*++end) ? strtoull(end, &end, 10) : TSR_NO_NUMBER;
      if (first < from)
         first = from;
      if (first <= last && first < least)
         least = first;
      list = end + (*end == ',');
   }
   return least;
}

// SPDX-License-Identifier: MIT

#include <string.h>

#include "tb.h"

void
fifo_prepare(unsigned from, unsigned to, unsigned size)
{
   tb_scramble(from, size);
   memcpy(&tb_model_memory[to], &tb_model_memory[from], size);
}

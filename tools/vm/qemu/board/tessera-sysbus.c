/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Tessera inside a system on a chip. */

#include "qemu/osdep.h"

#include "exec/address-spaces.h"
#include "hw/core/cpu.h"
#include "hw/sysbus.h"
#include "qapi/error.h"
#include "qemu/timer.h"
#include "system/cpu-timers.h"

#include "../tessera-gpu.h"
#include "litex.h"

OBJECT_DECLARE_SIMPLE_TYPE(TesseraSysbus, TESSERA_SYSBUS)

struct TesseraSysbus {
   SysBusDevice parent;
   TesseraGpu gpu;

   char *samples_path;
   FILE *samples;
   QEMUTimer *sampler;
};

/* A prime, so that no loop hides between the samples. */
#define SAMPLE_INSTRUCTIONS 499

/* Writes the CPU's instructions since reset and its PC, as tessera-soc-sim does. It needs -icount. */
static void
sample_cpu(void *data)
{
   TesseraSysbus *s = data;

   if (!first_cpu->halted) {
      fprintf(s->samples, "%" PRId64 " %08" VADDR_PRIx "\n", icount_get_raw(),
              first_cpu->cc->get_pc(first_cpu) & UINT32_MAX);
   }
   timer_mod(s->sampler, qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) + icount_to_ns(SAMPLE_INSTRUCTIONS));
}

static void
tessera_realize(DeviceState *device, Error **errp)
{
   TesseraSysbus *s = TESSERA_SYSBUS(device);
   TesseraGpu *gpu = &s->gpu;

   if (s->samples_path) {
      s->samples = fopen(s->samples_path, "w");
      if (!s->samples) {
         error_setg_file_open(errp, errno, s->samples_path);
         return;
      }
      s->sampler = timer_new_ns(QEMU_CLOCK_VIRTUAL, sample_cpu, s);
      timer_mod(s->sampler, 0);
   }

   gpu->dma = &address_space_memory;
   sysbus_init_irq(SYS_BUS_DEVICE(device), &gpu->irq);
   sysbus_init_mmio(SYS_BUS_DEVICE(device), &gpu->registers);
   tessera_gpu_realize(gpu, OBJECT(device), errp);
}

static void
tessera_reset(Object *object, ResetType type)
{
   tessera_gpu_reset(&TESSERA_SYSBUS(object)->gpu);
}

static const Property tessera_properties[] = {
   TESSERA_GPU_PROPERTIES(TesseraSysbus),
   DEFINE_PROP_STRING("samples", TesseraSysbus, samples_path),
};

static void
tessera_class_init(ObjectClass *object_class, void *data)
{
   DeviceClass *device = DEVICE_CLASS(object_class);

   device->realize = tessera_realize;
   device->vmsd = &tessera_gpu_vmstate;
   RESETTABLE_CLASS(object_class)->phases.hold = tessera_reset;
   device_class_set_props(device, tessera_properties);
}

static const TypeInfo tessera_types[] = {
   {
      .name = TYPE_TESSERA_SYSBUS,
      .parent = TYPE_SYS_BUS_DEVICE,
      .instance_size = sizeof(TesseraSysbus),
      .class_init = tessera_class_init,
   },
};

DEFINE_TYPES(tessera_types)

/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Tessera inside a system on a chip. */

#include "qemu/osdep.h"

#include "exec/address-spaces.h"
#include "hw/sysbus.h"

#include "../tessera-gpu.h"
#include "litex.h"

OBJECT_DECLARE_SIMPLE_TYPE(TesseraSysbus, TESSERA_SYSBUS)

struct TesseraSysbus {
   SysBusDevice parent;
   TesseraGpu gpu;
};

static void
tessera_realize(DeviceState *device, Error **errp)
{
   TesseraGpu *gpu = &TESSERA_SYSBUS(device)->gpu;

   gpu->dma = &address_space_memory;
   sysbus_init_irq(SYS_BUS_DEVICE(device), &gpu->irq);
   sysbus_init_mmio(SYS_BUS_DEVICE(device), &gpu->registers);
   tessera_gpu_realize(gpu, OBJECT(device), errp);
}

static const Property tessera_properties[] = {TESSERA_GPU_PROPERTIES(TesseraSysbus)};

static void
tessera_class_init(ObjectClass *object_class, void *data)
{
   DeviceClass *device = DEVICE_CLASS(object_class);

   device->realize = tessera_realize;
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

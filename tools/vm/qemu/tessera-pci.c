/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Tessera as a PCI card: BAR 0 is the register window, and INTA the interrupt. It
 * keeps nothing through D3, so that a driver must resume it from the start.
 */

#include "qemu/osdep.h"

#include "hw/pci/pci_device.h"
#include "qapi/error.h"

#include "tessera-gpu.h"

#define TSR_PCI_DEVICE_ID 0x7e55

#define TYPE_TESSERA "tessera"
OBJECT_DECLARE_SIMPLE_TYPE(TesseraState, TESSERA)

struct TesseraState {
   PCIDevice parent;
   TesseraGpu gpu;
};

static void
tessera_realize(PCIDevice *pci, Error **errp)
{
   ERRP_GUARD();
   TesseraGpu *gpu = &TESSERA(pci)->gpu;

   if (pci_pm_init(pci, 0, errp) < 0)
      return;
   pci_set_word(pci->config + pci->pm_cap + PCI_PM_PMC, PCI_PM_CAP_VER_1_2);
   pci_set_word(pci->wmask + pci->pm_cap + PCI_PM_CTRL, PCI_PM_CTRL_STATE_MASK);

   pci_config_set_interrupt_pin(pci->config, 1);
   gpu->dma = pci_get_address_space(pci);
   gpu->irq = pci_allocate_irq(pci);
   tessera_gpu_realize(gpu, OBJECT(pci), errp);
   if (!*errp)
      pci_register_bar(pci, 0, PCI_BASE_ADDRESS_SPACE_MEMORY, &gpu->registers);
}

static bool
asleep(const PCIDevice *pci)
{
   return pci_get_word(pci->config + pci->pm_cap + PCI_PM_CTRL) & PCI_PM_CTRL_STATE_MASK;
}

static void
tessera_config_write(PCIDevice *pci, uint32_t address, uint32_t value, int size)
{
   const bool was_asleep = asleep(pci);

   pci_default_write_config(pci, address, value, size);
   if (was_asleep && !asleep(pci))
      pci_device_reset(pci);
}

static void
tessera_reset(Object *object, ResetType type)
{
   tessera_gpu_reset(&TESSERA(object)->gpu);
}

static const Property tessera_properties[] = {TESSERA_GPU_PROPERTIES(TesseraState)};

static void
tessera_class_init(ObjectClass *object_class, void *data)
{
   DeviceClass *device = DEVICE_CLASS(object_class);
   PCIDeviceClass *pci = PCI_DEVICE_CLASS(object_class);

   pci->realize = tessera_realize;
   pci->config_write = tessera_config_write;
   pci->vendor_id = PCI_VENDOR_ID_QEMU;
   pci->device_id = TSR_PCI_DEVICE_ID;
   pci->class_id = PCI_CLASS_DISPLAY_OTHER;

   device->desc = "Tessera GPU";
   device->hotpluggable = false;
   device->vmsd = &tessera_gpu_vmstate;
   RESETTABLE_CLASS(object_class)->phases.hold = tessera_reset;
   device_class_set_props(device, tessera_properties);
   set_bit(DEVICE_CATEGORY_DISPLAY, device->categories);
}

static const TypeInfo tessera_types[] = {
   {
      .name = TYPE_TESSERA,
      .parent = TYPE_PCI_DEVICE,
      .instance_size = sizeof(TesseraState),
      .class_init = tessera_class_init,
      .interfaces = (InterfaceInfo[]){{INTERFACE_CONVENTIONAL_PCI_DEVICE}, {}},
   },
};

DEFINE_TYPES(tessera_types)

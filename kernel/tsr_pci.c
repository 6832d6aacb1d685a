// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The GPU as a PCI function: the registers in BAR 0, and a legacy interrupt. */

#include <linux/module.h>
#include <linux/pci.h>

#include "tsr_device.h"

/* QEMU's vendor ID for devices that exist only in emulation. */
#define TSR_PCI_VENDOR_ID 0x1234
#define TSR_PCI_DEVICE_ID 0x7e55

static int tsr_pci_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	int ret;

	ret = pcim_enable_device(pdev);
	if (ret)
		return ret;

	if (pci_resource_len(pdev, 0) < TSR_REGISTER_BYTES)
		return -ENODEV;

	ret = pcim_iomap_regions(pdev, BIT(0), KBUILD_MODNAME);
	if (ret)
		return ret;

	pci_set_master(pdev);
	return tsr_probe(&pdev->dev, pcim_iomap_table(pdev)[0], pdev->irq);
}

static void tsr_pci_remove(struct pci_dev *pdev)
{
	tsr_remove(&pdev->dev);
}

static void tsr_pci_shutdown(struct pci_dev *pdev)
{
	tsr_shutdown(&pdev->dev);
}

static const struct pci_device_id tsr_pci_ids[] = {
	{ PCI_DEVICE(TSR_PCI_VENDOR_ID, TSR_PCI_DEVICE_ID) },
	{},
};
MODULE_DEVICE_TABLE(pci, tsr_pci_ids);

struct pci_driver tsr_pci_driver = {
	.name = KBUILD_MODNAME,
	.id_table = tsr_pci_ids,
	.probe = tsr_pci_probe,
	.remove = tsr_pci_remove,
	.shutdown = tsr_pci_shutdown,
	.driver.pm = pm_sleep_ptr(&tsr_pm_ops),
};

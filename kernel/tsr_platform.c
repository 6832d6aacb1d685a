// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The GPU inside a system on a chip. */

#include <linux/clk.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#include "tsr_device.h"

static int tsr_platform_probe(struct platform_device *pdev)
{
	void __iomem *regs;
	struct clk *clk;
	int irq;

	regs = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(regs))
		return PTR_ERR(regs);

	irq = platform_get_irq(pdev, 0);
	if (irq < 0)
		return irq;

	clk = devm_clk_get_optional_enabled(&pdev->dev, NULL);
	if (IS_ERR(clk))
		return dev_err_probe(&pdev->dev, PTR_ERR(clk), "cannot start the clock\n");

	return tsr_probe(&pdev->dev, regs, irq);
}

static void tsr_platform_remove(struct platform_device *pdev)
{
	tsr_remove(&pdev->dev);
}

static void tsr_platform_shutdown(struct platform_device *pdev)
{
	tsr_shutdown(&pdev->dev);
}

static const struct of_device_id tsr_of_ids[] = {
	{ .compatible = "tessera,gpu" },
	{},
};
MODULE_DEVICE_TABLE(of, tsr_of_ids);

struct platform_driver tsr_platform_driver = {
	.probe = tsr_platform_probe,
	.remove = tsr_platform_remove,
	.shutdown = tsr_platform_shutdown,
	.driver = {
		.name = KBUILD_MODNAME,
		.of_match_table = tsr_of_ids,
		.pm = pm_sleep_ptr(&tsr_pm_ops),
	},
};

// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The counters, the ring and the count of live objects, in debugfs. */

#include <drm/drm_debugfs.h>
#include <drm/drm_print.h>

#include "tsr_device.h"
#include "tsr_report.h"
#include "tsr_sched.h"

static int tsr_counters_show(struct seq_file *m, void *data)
{
	struct drm_debugfs_entry *entry = m->private;
	struct tsr_device *tdev = to_tsr_device(entry->dev);
	struct drm_printer p = drm_seq_file_printer(m);
	u32 counters[DRM_TESSERA_COUNTERS];

	tsr_counters_read(tdev, counters);
	tsr_counters_print(&p, counters);
	drm_printf(&p, "display_underruns: %u\n", atomic_read(&tdev->display.underruns));
	drm_printf(&p, "cpu_invalidations: %u\n", atomic_read(&tdev->invalidations));
	return 0;
}

static int tsr_ring_show(struct seq_file *m, void *data)
{
	struct drm_debugfs_entry *entry = m->private;
	struct tsr_device *tdev = to_tsr_device(entry->dev);
	struct tsr_ring *ring = &tdev->ring;
	struct tsr_job *job;

	guard(mutex)(&ring->hw_lock);
	seq_printf(m, "submitted: %u\nfinished: %u\n", ring->seqno, tsr_read(tdev, TSR_REG_FENCE));
	seq_printf(m, "wipes: %u\nresets: %u\n", ring->wipes, ring->resets);
	seq_printf(m, "stopped: %d\n", ring->stopped);

	spin_lock_irq(&ring->lock);
	list_for_each_entry(job, &ring->jobs, link)
		seq_printf(m, "job %u of %s[%d]: %u bytes at 0x%08x\n", job->seqno, job->comm,
			   job->pid, job->size, job->commands);
	spin_unlock_irq(&ring->lock);
	return 0;
}

static int tsr_usage_show(struct seq_file *m, void *data)
{
	struct drm_debugfs_entry *entry = m->private;
	struct tsr_device *tdev = to_tsr_device(entry->dev);

	seq_printf(m, "jobs: %d\n", atomic_read(&tdev->usage.jobs));
	seq_printf(m, "fences: %u\n", kref_read(&tdev->fences) - 1);
	seq_printf(m, "mappings: %d\n", atomic_read(&tdev->usage.mappings));
	seq_printf(m, "pages: %d\n", atomic_read(&tdev->usage.pages));
	return 0;
}

static const struct drm_debugfs_info tsr_debugfs_files[] = {
	{ "counters", tsr_counters_show },
	{ "ring", tsr_ring_show },
	{ "usage", tsr_usage_show },
};

void tsr_debugfs_init(struct tsr_device *tdev)
{
	if (IS_ENABLED(CONFIG_DEBUG_FS))
		drm_debugfs_add_files(&tdev->drm, tsr_debugfs_files, ARRAY_SIZE(tsr_debugfs_files));
}

// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The device core dump of a failed job: a capture, which tessera-decode lists and
 * tessera-replay runs. Its format is in docs/captures.md.
 *
 * The job's buffers are copied before its fence signals, while their owner still
 * leaves them alone. Nothing may wait for memory then, so what cannot be had is
 * left out. The file is made afterwards, with the GPU running again.
 */

#include <linux/crc32.h>
#include <linux/devcoredump.h>
#include <linux/highmem.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>
#include <linux/zutil.h>

#include <drm/drm_drv.h>
#include <drm/drm_print.h>

#include "tsr_device.h"
#include "tsr_fence.h"
#include "tsr_gem.h"
#include "tsr_report.h"
#include "tsr_sched.h"

/* Other files' jobs wait while this much is copied. */
#define TSR_DUMP_MAX_BYTES SZ_4M
#define TSR_DUMP_GFP	   (GFP_NOWAIT | __GFP_NOWARN)
#define TSR_DUMP_INTERVAL  (10 * HZ)
#define TSR_DUMP_BURST	   3

#define TSR_CAPTURE_MAGIC   "TSRCAP\r\n"
#define TSR_CAPTURE_VERSION 1
#define TSR_NOTE_MAX_BYTES  SZ_2K

enum tsr_capture_type {
	TSR_CAPTURE_FRAME = 1,
	TSR_CAPTURE_BUFFER,
	TSR_CAPTURE_DATA,
	TSR_CAPTURE_JOB,
	TSR_CAPTURE_END,
	TSR_CAPTURE_NOTE,
};

struct tsr_capture_header {
	char magic[8];
	__le32 version;
	__le32 gpu_id;
};

struct tsr_capture_record {
	__le32 type;
	__le32 address;
	__le32 size;
	__le32 value;
	__le32 stored;
	__le32 crc;
	u8 payload[];
} __packed;

/* A zlib stream of one block, not compressed. */
struct tsr_capture_page {
	u8 head[3];
	__le16 length;
	__le16 inverse_length;
	u8 bytes[TSR_PAGE_SIZE];
	__be32 adler;
} __packed;

struct tsr_dump_page {
	struct list_head link;
	u32 address;
	void *bytes;
};

/**
 * struct tsr_dump - What a job's buffers held when it failed
 * @tdev: The device, to which @work holds a reference.
 * @work: Publishes it.
 * @report: The fault.
 * @pages: A &struct tsr_dump_page for each page that was not all zeros.
 * @page_count: How many.
 * @budget: How many more bytes may be looked at.
 * @omitted: How many buffers are missing some or all of their contents.
 * @buffer_count: How many buffers the job listed.
 * @buffers: Where they were.
 */
struct tsr_dump {
	struct tsr_device *tdev;
	struct work_struct work;
	struct tsr_report report;
	struct list_head pages;
	u32 page_count;
	u32 budget;
	u32 omitted;
	u32 buffer_count;
	struct {
		u32 address, size, flags;
	} buffers[];
};

static bool tsr_dump_copy_page(struct tsr_dump *dump, u32 address, const void *bytes)
{
	struct tsr_dump_page *page;

	if (!memchr_inv(bytes, 0, TSR_PAGE_SIZE))
		return true;

	page = kmalloc(sizeof(*page), TSR_DUMP_GFP);
	if (!page)
		return false;

	page->address = address;
	page->bytes = kmemdup(bytes, TSR_PAGE_SIZE, TSR_DUMP_GFP);
	if (!page->bytes) {
		kfree(page);
		return false;
	}

	list_add_tail(&page->link, &dump->pages);
	dump->page_count++;
	return true;
}

static bool tsr_dump_copy_buffer(struct tsr_dump *dump, const struct tsr_mapping *mapping)
{
	struct drm_gem_shmem_object *shmem = &mapping->bo->base;
	bool ok = true;

	if (shmem->base.import_attach || shmem->base.size > dump->budget)
		return false;

	dump->budget -= shmem->base.size;
	tsr_bo_invalidate(mapping->bo);

	for (u32 offset = 0; ok && offset < shmem->base.size; offset += TSR_PAGE_SIZE) {
		void *bytes = kmap_local_page(shmem->pages[offset / PAGE_SIZE]);

		ok = tsr_dump_copy_page(dump, mapping->node.start + offset,
					bytes + offset_in_page(offset));
		kunmap_local(bytes);
	}
	return ok;
}

/* Commands, code and constants say more than images do. */
static bool tsr_dump_comes_first(const struct tsr_job *job, const struct tsr_mapping *mapping)
{
	return mapping->bo->flags || job->commands - mapping->node.start < mapping->node.size;
}

/* Returns NULL if there is no memory, or if faults are coming too often. */
struct tsr_dump *tsr_dump_capture(struct tsr_device *tdev, const struct tsr_job *job)
{
	struct tsr_dump *dump;

	if (!IS_ENABLED(CONFIG_DEV_COREDUMP) || !__ratelimit(&tdev->dump_limit))
		return NULL;

	dump = kzalloc(struct_size(dump, buffers, job->mapping_count), TSR_DUMP_GFP);
	if (!dump)
		return NULL;

	INIT_LIST_HEAD(&dump->pages);
	dump->budget = TSR_DUMP_MAX_BYTES;

	for (int first = 1; first >= 0; first--) {
		for (u32 i = 0; i < job->mapping_count; i++) {
			const struct tsr_mapping *mapping = job->mappings[i];

			if (tsr_dump_comes_first(job, mapping) != first)
				continue;

			dump->buffers[dump->buffer_count].address = mapping->node.start;
			dump->buffers[dump->buffer_count].size = mapping->bo->base.base.size;
			dump->buffers[dump->buffer_count++].flags = mapping->bo->flags;
			dump->omitted += !tsr_dump_copy_buffer(dump, mapping);
		}
	}
	return dump;
}

/* Completes a record whose payload is in place, and returns the one after it. */
static struct tsr_capture_record *tsr_dump_record(struct tsr_capture_record *record, u32 type,
						  u32 address, u32 size, u32 value, u32 stored)
{
	u32 crc;

	record->type = cpu_to_le32(type);
	record->address = cpu_to_le32(address);
	record->size = cpu_to_le32(size);
	record->value = cpu_to_le32(value);
	record->stored = cpu_to_le32(stored);

	crc = crc32_le(~0, (u8 *)record, offsetof(struct tsr_capture_record, crc));
	record->crc = cpu_to_le32(~crc32_le(crc, record->payload, stored));
	return (void *)record->payload + stored;
}

static struct tsr_capture_record *tsr_dump_note(struct tsr_capture_record *record,
						const struct tsr_report *report)
{
	struct drm_print_iterator iter = { .data = record->payload, .remain = TSR_NOTE_MAX_BYTES };
	struct drm_printer p = drm_coredump_printer(&iter);

	tsr_report_print(&p, report);
	drm_printf(&p, "buffers_omitted: %u\n", report->dump->omitted);
	return tsr_dump_record(record, TSR_CAPTURE_NOTE, 0, 0, 0, TSR_NOTE_MAX_BYTES - iter.remain);
}

static struct tsr_capture_record *tsr_dump_data(struct tsr_capture_record *record,
						const struct tsr_dump_page *page)
{
	static const u8 head[] = { 0x78, 0x01, 0x01 };
	struct tsr_capture_page *data = (void *)record->payload;

	memcpy(data->head, head, sizeof(head));
	data->length = cpu_to_le16(TSR_PAGE_SIZE);
	data->inverse_length = cpu_to_le16(TSR_PAGE_SIZE ^ U16_MAX);
	memcpy(data->bytes, page->bytes, TSR_PAGE_SIZE);
	data->adler = cpu_to_be32(zlib_adler32(1, page->bytes, TSR_PAGE_SIZE));
	return tsr_dump_record(record, TSR_CAPTURE_DATA, page->address, TSR_PAGE_SIZE, 0,
			       sizeof(*data));
}

static void tsr_dump_write(struct tsr_device *tdev, const struct tsr_report *report)
{
	const struct tsr_dump *dump = report->dump;
	struct tsr_capture_header *header;
	struct tsr_capture_record *record;
	struct tsr_dump_page *page;

	/* The other four records are the note, the frame, the job and the end. */
	header = vzalloc(sizeof(*header) + TSR_NOTE_MAX_BYTES +
			 (dump->buffer_count + dump->page_count + 4) * sizeof(*record) +
			 dump->page_count * sizeof(struct tsr_capture_page));
	if (!header)
		return;

	memcpy(header->magic, TSR_CAPTURE_MAGIC, sizeof(header->magic));
	header->version = cpu_to_le32(TSR_CAPTURE_VERSION);
	header->gpu_id = cpu_to_le32(tdev->id);

	record = tsr_dump_note((void *)(header + 1), report);
	record = tsr_dump_record(record, TSR_CAPTURE_FRAME, 0, 0, 0, 0);
	for (u32 i = 0; i < dump->buffer_count; i++)
		record = tsr_dump_record(record, TSR_CAPTURE_BUFFER, dump->buffers[i].address,
					 dump->buffers[i].size, dump->buffers[i].flags, 0);
	list_for_each_entry(page, &dump->pages, link)
		record = tsr_dump_data(record, page);
	record = tsr_dump_record(record, TSR_CAPTURE_JOB, report->commands, report->size, 0, 0);
	record = tsr_dump_record(record, TSR_CAPTURE_END, 0, 0, 0, 0);

	dev_coredumpv(tdev->drm.dev, header, (void *)record - (void *)header, GFP_KERNEL);
}

static void tsr_dump_work(struct work_struct *work)
{
	struct tsr_dump *dump = container_of(work, struct tsr_dump, work);
	struct tsr_dump_page *page, *next;

	tsr_dump_write(dump->tdev, &dump->report);
	drm_dev_put(&dump->tdev->drm);

	list_for_each_entry_safe(page, next, &dump->pages, link) {
		kfree(page->bytes);
		kfree(page);
	}
	kfree(dump);
}

/* Has the report's dump, if it has one, handed to user space and freed. */
void tsr_dump_publish(struct tsr_device *tdev, const struct tsr_report *report)
{
	struct tsr_dump *dump = report->dump;

	if (!dump)
		return;

	drm_dev_get(&tdev->drm);
	dump->tdev = tdev;
	dump->report = *report;
	INIT_WORK(&dump->work, tsr_dump_work);
	tsr_defer(&dump->work);
}

void tsr_dump_init(struct tsr_device *tdev)
{
	ratelimit_state_init(&tdev->dump_limit, TSR_DUMP_INTERVAL, TSR_DUMP_BURST);
	ratelimit_set_flags(&tdev->dump_limit, RATELIMIT_MSG_ON_RELEASE);
}

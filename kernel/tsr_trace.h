/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A job is named by its file's drm-client-id and the number of its fence on that file. */
#if !defined(__TSR_TRACE_H__) || defined(TRACE_HEADER_MULTI_READ)
#define __TSR_TRACE_H__

#include <linux/tracepoint.h>

#include "tsr_device.h"
#include "tsr_sched.h"

#undef TRACE_SYSTEM
#define TRACE_SYSTEM tessera

/* clang-format off */
DECLARE_EVENT_CLASS(tessera_job,
		    TP_PROTO(const struct tsr_job *job),
		    TP_ARGS(job),
		    TP_STRUCT__entry(__field(u64, client)
				     __field(u64, job)
				     __field(u32, commands)
				     __field(u32, size)),
		    TP_fast_assign(__entry->client = job->file->id;
				   __entry->job = job->base.s_fence->finished.seqno;
				   __entry->commands = job->commands;
				   __entry->size = job->size;),
		    TP_printk("client=%llu job=%llu commands=0x%08x size=%u",
			      __entry->client, __entry->job, __entry->commands, __entry->size));

DEFINE_EVENT(tessera_job, tessera_job_submit, TP_PROTO(const struct tsr_job *job), TP_ARGS(job));
DEFINE_EVENT(tessera_job, tessera_job_wipe, TP_PROTO(const struct tsr_job *job), TP_ARGS(job));
DEFINE_EVENT(tessera_job, tessera_job_run, TP_PROTO(const struct tsr_job *job), TP_ARGS(job));

TRACE_EVENT(tessera_job_done,
	    TP_PROTO(const struct tsr_job *job, int error),
	    TP_ARGS(job, error),
	    TP_STRUCT__entry(__field(u64, client)
			     __field(u64, job)
			     __field(int, error)),
	    TP_fast_assign(__entry->client = job->file->id;
			   __entry->job = job->base.s_fence->finished.seqno;
			   __entry->error = error;),
	    TP_printk("client=%llu job=%llu error=%d",
		      __entry->client, __entry->job, __entry->error));

TRACE_EVENT(tessera_bo_invalidate,
	    TP_PROTO(size_t size),
	    TP_ARGS(size),
	    TP_STRUCT__entry(__field(size_t, size)),
	    TP_fast_assign(__entry->size = size;),
	    TP_printk("size=%zu", __entry->size));
/* clang-format on */

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE tsr_trace
#include <trace/define_trace.h>

// SPDX-License-Identifier: MIT

#include "system.h"

#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "harness.h"

#define PARAMETERS "/sys/module/tessera/parameters/"

const char *
find_file(const char *pattern)
{
   static char path[PATH_MAX];
   glob_t found;

   if (glob(pattern, 0, NULL, &found))
      return NULL;
   snprintf(path, sizeof(path), "%s", found.gl_pathv[0]);
   globfree(&found);
   return path;
}

const char *
read_file(const char *pattern)
{
   static char text[4096];
   const char *path = find_file(pattern);
   FILE *file = path ? fopen(path, "re") : NULL;

   MUST(file);
   text[fread(text, 1, sizeof(text) - 1, file)] = 0;
   fclose(file);
   return text;
}

int64_t
read_number(const char *pattern, const char *key)
{
   const char *found = strstr(read_file(pattern), key);

   MUST(found);
   return strtoll(found + strlen(key), NULL, 10);
}

static void
write_number(const char *path, uint32_t value)
{
   char text[16];

   snprintf(text, sizeof(text), "%" PRIu32, value);
   MUST(write_file(path, text));
}

static uint32_t usual_stall, usual_job;

void
set_limits(uint32_t stall, uint32_t job)
{
   if (!usual_job) {
      usual_stall = read_number(PARAMETERS "stall_limit", "");
      usual_job = read_number(PARAMETERS "job_limit", "");
   }
   write_number(PARAMETERS "stall_limit", stall);
   write_number(PARAMETERS "job_limit", job);
}

void
restore_limits(void)
{
   set_limits(usual_stall, usual_job);
}

bool
driver_control(const char *action)
{
   static char driver[256], *device;
   char path[PATH_MAX];

   if (!device) {
      const char *found = find_file("/sys/bus/*/drivers/tessera/*[.:]*");

      MUST(found && memccpy(driver, found, 0, sizeof(driver)));
      device = strrchr(driver, '/');
      *device++ = 0;
   }
   snprintf(path, sizeof(path), "%s/%s", driver, action);
   return write_file(path, device);
}

pid_t
interrupt_thread(void)
{
   char name[32];
   pid_t thread = 0;
   glob_t tasks;

   snprintf(name, sizeof(name), "irq/%" PRId64 "-",
            read_number("/sys/class/drm/renderD*/device/irq", ""));
   MUST(!glob("/proc/[0-9]*/comm", 0, NULL, &tasks));
   for (size_t i = 0; i < tasks.gl_pathc && !thread; i++) {
      if (!strncmp(read_file(tasks.gl_pathv[i]), name, strlen(name)))
         thread = (pid_t)strtol(tasks.gl_pathv[i] + strlen("/proc/"), NULL, 10);
   }
   globfree(&tasks);
   MUST(thread);
   return thread;
}

static struct usage
read_usage(void)
{
   /* The processors' own shares of the count are otherwise added in once a second. */
   write_file("/proc/sys/vm/stat_refresh", "1");

   return (struct usage){
      .jobs = read_number(DEBUGFS "usage", "jobs:"),
      .fences = read_number(DEBUGFS "usage", "fences:"),
      .mappings = read_number(DEBUGFS "usage", "mappings:"),
      .pages = read_number(DEBUGFS "usage", "pages:"),
      .shmem_kib = read_number("/proc/meminfo", "Shmem:"),
   };
}

/* Jobs are freed by a work item, and a buffer's file a tick after that. */
struct usage
settled_usage(void)
{
   struct usage now = read_usage(), last;
   unsigned tries = 0;

   do {
      last = now;
      usleep(50000);
      now = read_usage();
   } while ((now.jobs || memcmp(&now, &last, sizeof(now)) != 0) && ++tries < 200);
   return now;
}

void
check_usage(const struct usage *before, const char *name)
{
   struct usage now = settled_usage();

   for (unsigned tries = 0; memcmp(&now, before, sizeof(now)) != 0 && tries < 40; tries++)
      now = settled_usage();

   const bool same = !memcmp(&now, before, sizeof(now));

   if (!same) {
      printf("gained %" PRId64 " jobs, %" PRId64 " fences, %" PRId64 " mappings, %" PRId64
             " pages and %" PRId64 " KiB of shmem\n",
             now.jobs - before->jobs, now.fences - before->fences, now.mappings - before->mappings,
             now.pages - before->pages, now.shmem_kib - before->shmem_kib);
   }
   check(same, name);
}

void
write_register(uint32_t offset, uint32_t value)
{
   const int file = open(find_file("/sys/bus/pci/drivers/tessera/*/resource0"), O_RDWR | O_CLOEXEC);
   uint32_t *registers = mmap(NULL, TSR_PAGE_SIZE, PROT_WRITE, MAP_SHARED, file, 0);

   MUST(registers != MAP_FAILED);
   *(volatile uint32_t *)&registers[offset / 4] = value;
   munmap(registers, TSR_PAGE_SIZE);
   close(file);
}

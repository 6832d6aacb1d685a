// SPDX-License-Identifier: MIT
/*
 * Makes a process find a Tessera render node, by replacing libdrm's device list
 * and ioctl().
 *
 * The node is the file that holds the simulated RAM, under its name in /proc. So
 * open(), dup() and mmap() need no help: a buffer's mmap offset is its bus
 * address. Each opening has a file position of its own, which duplicates share,
 * and there we keep its number. close() goes unseen, so what a program leaves
 * allocated in a file lasts until it exits.
 *
 * The variables TESSERA_SIM_* hold the options of tools/tessera-sim.
 */

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xf86drm.h>

#include "../capture/tsr_preload.h"
#include "tsr_sim_file.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic bool started;
static struct tsr_sim_device sim;
static struct stat node;
static struct tsr_sim_file **files;
static size_t file_count;

static const char *
setting(const char *name)
{
   const char *text = getenv(name);

   return text && *text ? text : NULL;
}

static FILE *
open_counters(const char *path)
{
   FILE *counters = fopen(path, "ae");

   if (!counters) {
      fprintf(stderr, "tessera: cannot write %s: %s\n", path, strerror(errno));
      exit(EXIT_FAILURE);
   }
   setlinebuf(counters);
   if (ftell(counters) == 0)
      tsr_sim_print_counter_names(counters);
   return counters;
}

/* Put off until first use, since shells and other helpers inherit this library too. */
static void
start(void)
{
   const char *name = setting("TESSERA_SIM_GPU"), *path = setting("TESSERA_SIM_COUNTERS");

   sim.gpu = tsr_host_open_or_exit(name ? name : "rtl");
   sim.twin = setting("TESSERA_SIM_COMPARE") ? tsr_host_open_or_exit("model") : NULL;
   sim.counters = path ? open_counters(path) : NULL;
   sim.defer = setting("TESSERA_SIM_DEFER");
   fstat(tsr_host_ram_fd(sim.gpu), &node);
   started = true;
}

static bool
is_node(int fd)
{
   struct stat st;

   return started && !fstat(fd, &st) && st.st_dev == node.st_dev && st.st_ino == node.st_ino;
}

/* One allocation, as drmFreeDevice() expects. */
static int
describe_device(drmDevicePtr *device)
{
   struct {
      drmDevice device;
      drmPlatformBusInfo bus;
      char *nodes[DRM_NODE_MAX];
      char path[32];
   } *all = calloc(1, sizeof(*all));

   if (!all)
      return -ENOMEM;

   snprintf(all->path, sizeof(all->path), "/proc/self/fd/%d", tsr_host_ram_fd(sim.gpu));
   all->bus = (drmPlatformBusInfo){"/tessera"};
   all->nodes[DRM_NODE_RENDER] = all->path;
   all->device.nodes = all->nodes;
   all->device.available_nodes = 1 << DRM_NODE_RENDER;
   all->device.bustype = DRM_BUS_PLATFORM;
   all->device.businfo.platform = &all->bus;
   *device = &all->device;
   return 0;
}

TSR_PUBLIC int
drmGetDevices2(uint32_t flags, drmDevicePtr devices[], int max_devices)
{
   static pthread_once_t once = PTHREAD_ONCE_INIT;

   (void)flags;
   pthread_once(&once, start);
   if (!devices || max_devices < 1)
      return !devices;

   int error = describe_device(&devices[0]);

   return error ? error : 1;
}

TSR_PUBLIC int
drmGetDevice2(int fd, uint32_t flags, drmDevicePtr *device)
{
   (void)flags;
   return is_node(fd) ? describe_device(device) : -ENODEV;
}

static struct tsr_sim_file *
find_file(int fd)
{
   size_t number = lseek(fd, 0, SEEK_CUR);

   if (number >= 1 && number <= file_count)
      return files[number - 1];

   struct tsr_sim_file **more = reallocarray(files, file_count + 1, sizeof(struct tsr_sim_file *));

   if (!more)
      return NULL;
   files = more;
   files[file_count] = tsr_sim_file_create(&sim);
   if (!files[file_count])
      return NULL;

   lseek(fd, (off_t)++file_count, SEEK_SET);
   return files[file_count - 1];
}

TSR_PUBLIC int
ioctl(int fd, unsigned long request, ...)
{
   va_list args;

   va_start(args, request);
   void *arg = va_arg(args, void *);
   va_end(args);

   if (_IOC_TYPE(request) != DRM_IOCTL_BASE || !is_node(fd))
      return TSR_NEXT(ioctl)(fd, request, arg);

   pthread_mutex_lock(&lock);
   struct tsr_sim_file *file = find_file(fd);
   int error = file ? tsr_sim_file_ioctl(file, request, arg) : -ENOMEM;
   pthread_mutex_unlock(&lock);

   if (error)
      errno = -error;
   return error ? -1 : 0;
}

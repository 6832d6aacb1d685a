// SPDX-License-Identifier: MIT
/*
 * The GPU and its RAM. The RAM is a sparse file: only touched pages cost
 * anything, and a hole punched in it reads as zeros.
 */

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tsr_host_private.h"

#define RAM_BYTES (2u << 30)

static void *
ram_page(void *data, uint32_t address)
{
   struct tsr_host_gpu *gpu = data;

   return address < RAM_BYTES ? gpu->ram + (address & ~(TSR_PAGE_SIZE - 1u)) : NULL;
}

static void
set_irq(void *data, bool level)
{
   struct tsr_host_gpu *gpu = data;

   gpu->irq = level;
}

static bool
load_library(struct tsr_host_gpu *gpu, const char *name)
{
   char path[PATH_MAX];

   /* The linker's run path finds it, wherever the tree has been moved or installed. */
   snprintf(path, sizeof(path), "libtessera-%s.so", name);
   gpu->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
   gpu->ops = gpu->library ? dlsym(gpu->library, TSR_DEVICE_OPS_SYMBOL) : NULL;
   if (!gpu->ops)
      fprintf(stderr, "tessera: cannot load the GPU '%s': %s\n", name, dlerror());
   return gpu->ops;
}

static bool
create_ram(struct tsr_host_gpu *gpu)
{
   gpu->ram_fd = memfd_create("tessera-ram", MFD_CLOEXEC);
   if (gpu->ram_fd >= 0 && !ftruncate(gpu->ram_fd, RAM_BYTES))
      gpu->ram = mmap(NULL, RAM_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, gpu->ram_fd, 0);
   if (gpu->ram == MAP_FAILED) {
      perror("tessera: cannot make the GPU's RAM");
      return false;
   }

   tsr_host_heap_give(&gpu->heap, TSR_PAGE_SIZE, RAM_BYTES - TSR_PAGE_SIZE);
   return tsr_host_alloc(gpu, TSR_PAGE_SIZE, &gpu->ring);
}

struct tsr_host_gpu *
tsr_host_open(const char *name)
{
   struct tsr_host_gpu *gpu = malloc(sizeof(*gpu));
   struct tsr_host host = {
      .data = gpu,
      .page = ram_page,
      .irq = set_irq,
      .max_width = 1280,
      .max_height = 720,
   };

   if (!gpu)
      abort();
   *gpu = (struct tsr_host_gpu){.ram_fd = -1, .ram = MAP_FAILED};

   if (!load_library(gpu, name) || !create_ram(gpu)) {
      tsr_host_close(gpu);
      return NULL;
   }

   gpu->device = gpu->ops->create(&host);
   if (!gpu->device) {
      tsr_host_close(gpu);
      return NULL;
   }

   tsr_host_write(gpu, TSR_REG_RING_BASE, gpu->ring.bus);
   tsr_host_write(gpu, TSR_REG_IRQ_ENABLE, TSR_IRQ_FENCE_MASK | TSR_IRQ_FAULT_MASK);
   tsr_host_set_limits(gpu, TSR_HOST_STALL_LIMIT, TSR_HOST_JOB_LIMIT);
   return gpu;
}

struct tsr_host_gpu *
tsr_host_open_or_exit(const char *name)
{
   struct tsr_host_gpu *gpu = tsr_host_open(name);

   if (!gpu)
      exit(EXIT_FAILURE);
   return gpu;
}

void
tsr_host_close(struct tsr_host_gpu *gpu)
{
   if (gpu->device)
      gpu->ops->destroy(gpu->device);
   if (gpu->ram != MAP_FAILED)
      munmap(gpu->ram, RAM_BYTES);
   if (gpu->ram_fd >= 0)
      close(gpu->ram_fd);
   if (gpu->library)
      dlclose(gpu->library);
   tsr_host_heap_finish(&gpu->heap);
   free(gpu);
}

uint32_t
tsr_host_read(struct tsr_host_gpu *gpu, uint32_t offset)
{
   return gpu->ops->read(gpu->device, offset);
}

void
tsr_host_write(struct tsr_host_gpu *gpu, uint32_t offset, uint32_t value)
{
   gpu->ops->write(gpu->device, offset, value);
}

void
tsr_host_set_limits(struct tsr_host_gpu *gpu, uint32_t stall, uint32_t job)
{
   tsr_host_write(gpu, TSR_REG_STALL_LIMIT, (stall + 255ull) / 256);
   tsr_host_write(gpu, TSR_REG_JOB_LIMIT, (job + 255ull) / 256);
}

void
tsr_host_watch(struct tsr_host_gpu *gpu, void (*watcher)(void *data), void *data)
{
   gpu->watcher = watcher;
   gpu->watcher_data = data;
}

uint64_t
tsr_host_waited_ns(const struct tsr_host_gpu *gpu)
{
   return gpu->waited_ns;
}

struct tsr_device *
tsr_host_device(const struct tsr_host_gpu *gpu)
{
   return gpu->device;
}

void *
tsr_host_export(const struct tsr_host_gpu *gpu, const char *name)
{
   return dlsym(gpu->library, name);
}

int
tsr_host_ram_fd(const struct tsr_host_gpu *gpu)
{
   return gpu->ram_fd;
}

bool
tsr_host_alloc(struct tsr_host_gpu *gpu, uint32_t size, struct tsr_host_buffer *buffer)
{
   if (!size || size > RAM_BYTES)
      return false;

   buffer->size = (size + TSR_PAGE_SIZE - 1) & ~(TSR_PAGE_SIZE - 1u);
   buffer->bus = tsr_host_heap_take(&gpu->heap, buffer->size);
   buffer->bytes = gpu->ram + buffer->bus;
   return buffer->bus;
}

void
tsr_host_free(struct tsr_host_gpu *gpu, const struct tsr_host_buffer *buffer)
{
   fallocate(gpu->ram_fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, buffer->bus, buffer->size);
   tsr_host_heap_give(&gpu->heap, buffer->bus, buffer->size);
}

/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The GPU is a shared library behind tsr_device.h, so changing it never rebuilds
 * QEMU. It lags the guest, and catches up with the virtual clock before each
 * register access and when it said that it might interrupt. With -icount the
 * guest therefore runs in the GPU's simulated time. The big QEMU lock serialises
 * the calls.
 */

#include "qemu/osdep.h"

#include <dlfcn.h>
#include <png.h>

#include "hw/irq.h"
#include "migration/vmstate.h"
#include "qapi/error.h"
#include "qemu/error-report.h"
#include "qemu/rcu.h"
#include "qemu/timer.h"
#include "system/cpu-timers.h"
#include "system/system.h"

#include "tessera-gpu.h"
#include "tsr_device.h"
#include "tsr_regs.h"

#define TSR_BUS_PAGE 4096

/* The GPU's state is inside the library, where QEMU cannot save it. */
const VMStateDescription tessera_gpu_vmstate = {.name = "tessera", .unmigratable = true};

static void *
host_page(void *data, uint32_t address)
{
   TesseraGpu *s = data;
   hwaddr offset, length = TSR_BUS_PAGE;

   RCU_READ_LOCK_GUARD();
   MemoryRegion *region = address_space_translate(s->dma, QEMU_ALIGN_DOWN(address, TSR_BUS_PAGE),
                                                  &offset, &length, true, MEMTXATTRS_UNSPECIFIED);

   if (!memory_region_is_ram(region) || memory_region_is_rom(region) || length < TSR_BUS_PAGE)
      return NULL;
   return (uint8_t *)memory_region_get_ram_ptr(region) + offset;
}

static void
host_irq(void *data, bool level)
{
   TesseraGpu *s = data;

   qemu_set_irq(s->irq, level);
}

static void
host_frame(void *data, const struct tsr_frame *frame)
{
   TesseraGpu *s = data;
   size_t count = (size_t)frame->width * frame->height;
   g_autofree uint8_t *rgb = g_malloc(count * 3);

   for (size_t i = 0; i < count; i++) {
      rgb[3 * i] = frame->pixels[i] >> 16;
      rgb[3 * i + 1] = frame->pixels[i] >> 8;
      rgb[3 * i + 2] = frame->pixels[i];
   }

   png_image image = {
      .version = PNG_IMAGE_VERSION,
      .width = frame->width,
      .height = frame->height,
      .format = PNG_FORMAT_RGB,
      .flags = PNG_IMAGE_FLAG_FAST,
   };
   g_autofree char *path = g_strdup_printf("%s/frame-%05u.png", s->frames_dir, s->frames++);

   if (!png_image_write_to_file(&image, path, false, rgb, 0, NULL)) {
      error_report("cannot write %s: %s", path, image.message);
      _exit(EXIT_FAILURE);
   }
}

static int64_t
gpu_clock(const TesseraGpu *s)
{
   return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) / s->dilation;
}

static void
catch_up(void *data)
{
   TesseraGpu *s = data;
   int64_t now = MAX(gpu_clock(s), s->gpu_time);
   uint64_t wait = s->ops->run(s->gpu, now - s->gpu_time);

   s->gpu_time = now;
   if (wait == TSR_DEVICE_IDLE)
      timer_del(s->timer);
   else
      timer_mod(s->timer, (now + MAX(wait, 1)) * s->dilation);
}

/* A flip that follows no rendering, such as a move of the cursor, is not a frame. */
static void
log_flip(TesseraGpu *s)
{
   uint32_t busy = s->ops->read(s->gpu, TSR_REG_COUNTERS + 4 * TSR_COUNTER_BUSY);

   if (busy != s->busy_at_flip)
      fprintf(s->cycles, "%" PRIu32 "\n", busy - s->busy_at_flip);
   s->busy_at_flip = busy;
}

/* The first line counts from reset. It needs -icount. */
static void
log_instructions(TesseraGpu *s)
{
   int64_t count = icount_get_raw();

   fprintf(s->instructions, "%" PRId64 "\n", count - s->instructions_at_flip);
   s->instructions_at_flip = count;
}

static uint64_t
registers_read(void *data, hwaddr offset, unsigned size)
{
   TesseraGpu *s = data;

   catch_up(s);
   return s->ops->read(s->gpu, offset);
}

static void
registers_write(void *data, hwaddr offset, uint64_t value, unsigned size)
{
   TesseraGpu *s = data;
   bool flip = offset == TSR_REG_DISPLAY_COMMIT && !(value & TSR_DISPLAY_COMMIT_CANCEL_MASK);

   catch_up(s);
   if (flip && s->cycles)
      log_flip(s);
   if (flip && s->instructions)
      log_instructions(s);
   s->ops->write(s->gpu, offset, value);
   catch_up(s);
}

static const MemoryRegionOps registers_ops = {
   .read = registers_read,
   .write = registers_write,
   .endianness = DEVICE_LITTLE_ENDIAN,
   .valid = {.min_access_size = 4, .max_access_size = 4},
};

/* QEMU does not unrealize devices on exit, and the library may have files to finish. */
static void
tessera_exit(Notifier *notifier, void *data)
{
   TesseraGpu *s = container_of(notifier, TesseraGpu, exit);

   timer_del(s->timer);
   s->ops->destroy(s->gpu);
}

static bool
open_log(FILE **file, const char *path, Error **errp)
{
   if (!path)
      return true;

   *file = fopen(path, "w");
   if (!*file) {
      error_setg_file_open(errp, errno, path);
      return false;
   }
   setlinebuf(*file);
   return true;
}

static bool
power_on(TesseraGpu *s)
{
   s->gpu = s->ops->create(&(struct tsr_host){
      .data = s,
      .page = host_page,
      .irq = host_irq,
      .frame = s->frames_dir ? host_frame : NULL,
      .max_width = s->width,
      .max_height = s->height,
   });
   s->gpu_time = gpu_clock(s);
   s->busy_at_flip = 0;
   return s->gpu;
}

void
tessera_gpu_reset(TesseraGpu *s)
{
   timer_del(s->timer);
   s->ops->destroy(s->gpu);
   qemu_irq_lower(s->irq);
   if (!power_on(s)) {
      error_report("%s could not make a GPU", s->library);
      _exit(EXIT_FAILURE);
   }
}

void
tessera_gpu_realize(TesseraGpu *s, Object *owner, Error **errp)
{
   if (!s->library) {
      error_setg(errp, "the library property is required");
      return;
   }

   if (!s->dilation) {
      error_setg(errp, "the dilation must be at least 1");
      return;
   }

   void *library = dlopen(s->library, RTLD_NOW);
   s->ops = library ? dlsym(library, TSR_DEVICE_OPS_SYMBOL) : NULL;
   if (!s->ops) {
      error_setg(errp, "%s", dlerror());
      return;
   }

   if (!open_log(&s->cycles, s->cycles_path, errp) ||
       !open_log(&s->instructions, s->instructions_path, errp))
      return;

   if (!power_on(s)) {
      error_setg(errp, "%s could not make a GPU", s->library);
      return;
   }

   s->timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, catch_up, s);
   s->exit.notify = tessera_exit;
   qemu_add_exit_notifier(&s->exit);

   memory_region_init_io(&s->registers, owner, &registers_ops, s, "tessera-registers",
                         TSR_REGISTER_BYTES);
}

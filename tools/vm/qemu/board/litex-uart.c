/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* LiteX's UART. It sends at once, so its transmit event is always pending. */

#include "qemu/osdep.h"

#include "chardev/char-fe.h"
#include "hw/irq.h"
#include "hw/qdev-properties-system.h"
#include "hw/sysbus.h"
#include "qemu/fifo8.h"

#include "litex.h"

enum {
   REG_RXTX = 0x00,
   REG_TXFULL = 0x04,
   REG_RXEMPTY = 0x08,
   REG_EV_STATUS = 0x0c,
   REG_EV_PENDING = 0x10,
   REG_EV_ENABLE = 0x14,
   REG_TXEMPTY = 0x18,
   REG_RXFULL = 0x1c,
   REG_BYTES = 0x100,
};

#define EVENT_TX   BIT(0)
#define EVENT_RX   BIT(1)
#define FIFO_BYTES 16

OBJECT_DECLARE_SIMPLE_TYPE(LitexUart, LITEX_UART)

struct LitexUart {
   SysBusDevice parent;
   MemoryRegion registers;
   qemu_irq irq;
   CharBackend cable;
   Fifo8 received;
   uint32_t enabled;
};

static uint32_t
events(LitexUart *s)
{
   return EVENT_TX | (fifo8_is_empty(&s->received) ? 0 : EVENT_RX);
}

static void
update_irq(LitexUart *s)
{
   qemu_set_irq(s->irq, !!(events(s) & s->enabled));
}

static uint64_t
uart_read(void *data, hwaddr offset, unsigned size)
{
   LitexUart *s = data;

   switch (offset) {
   case REG_RXTX:
      return fifo8_is_empty(&s->received) ? 0 : fifo8_peek(&s->received);
   case REG_RXEMPTY:
      return fifo8_is_empty(&s->received);
   case REG_RXFULL:
      return fifo8_is_full(&s->received);
   case REG_TXEMPTY:
      return 1;
   case REG_EV_STATUS:
   case REG_EV_PENDING:
      return events(s);
   case REG_EV_ENABLE:
      return s->enabled;
   default:
      return 0;
   }
}

static void
uart_write(void *data, hwaddr offset, uint64_t value, unsigned size)
{
   LitexUart *s = data;

   if (offset == REG_RXTX) {
      qemu_chr_fe_write_all(&s->cable, &(uint8_t){value}, 1);
   } else if (offset == REG_EV_ENABLE) {
      s->enabled = value;
   } else if (offset == REG_EV_PENDING && (value & events(s) & EVENT_RX)) {
      /* It is the acknowledgement, not the read, that takes a byte. */
      fifo8_pop(&s->received);
      qemu_chr_fe_accept_input(&s->cable);
   }
   update_irq(s);
}

static const MemoryRegionOps uart_ops = LITEX_CSR_OPS(uart_read, uart_write);

static int
uart_room(void *data)
{
   return fifo8_num_free(&LITEX_UART(data)->received);
}

static void
uart_receive(void *data, const uint8_t *bytes, int count)
{
   LitexUart *s = data;

   fifo8_push_all(&s->received, bytes, count);
   update_irq(s);
}

static void
uart_realize(DeviceState *device, Error **errp)
{
   LitexUart *s = LITEX_UART(device);

   fifo8_create(&s->received, FIFO_BYTES);
   memory_region_init_io(&s->registers, OBJECT(s), &uart_ops, s, TYPE_LITEX_UART, REG_BYTES);
   sysbus_init_mmio(&s->parent, &s->registers);
   sysbus_init_irq(&s->parent, &s->irq);
   qemu_chr_fe_set_handlers(&s->cable, uart_room, uart_receive, NULL, NULL, s, NULL, true);
}

static void
uart_reset(Object *object, ResetType type)
{
   LitexUart *s = LITEX_UART(object);

   fifo8_reset(&s->received);
   s->enabled = 0;
   update_irq(s);
}

static const Property uart_properties[] = {DEFINE_PROP_CHR("chardev", LitexUart, cable)};

static void
uart_class_init(ObjectClass *object_class, void *data)
{
   DeviceClass *device = DEVICE_CLASS(object_class);

   device->realize = uart_realize;
   RESETTABLE_CLASS(object_class)->phases.hold = uart_reset;
   device_class_set_props(device, uart_properties);
}

static const TypeInfo uart_types[] = {
   {
      .name = TYPE_LITEX_UART,
      .parent = TYPE_SYS_BUS_DEVICE,
      .instance_size = sizeof(LitexUart),
      .class_init = uart_class_init,
   },
};

DEFINE_TYPES(uart_types)

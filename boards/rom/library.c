// SPDX-License-Identifier: MIT
/* The functions of libc/, and a CRC. */

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "rom.h"

void
busy_wait_us(unsigned us)
{
   for (const uint32_t start = clocks(); clocks() - start < us * CLOCKS_PER_US;)
      ;
}

void
busy_wait(unsigned ms)
{
   busy_wait_us(1000 * ms);
}

void *
memcpy(void *to, const void *from, size_t size)
{
   while (size--)
      ((char *)to)[size] = ((const char *)from)[size];
   return to;
}

void *
memset(void *to, int value, size_t size)
{
   while (size--)
      ((char *)to)[size] = value;
   return to;
}

int
memcmp(const void *a, const void *b, size_t size)
{
   int difference = 0;

   for (size_t i = 0; i < size && !difference; i++)
      difference = ((const uint8_t *)a)[i] - ((const uint8_t *)b)[i];
   return difference;
}

uint32_t
crc32(const void *bytes, uint32_t size)
{
   static uint32_t table[256];
   uint32_t crc = ~0u;

   for (unsigned i = 255; !table[1]; i--) {
      uint32_t entry = i;

      for (unsigned bit = 0; bit < 8; bit++)
         entry = entry >> 1 ^ (entry & 1 ? 0xedb88320 : 0);
      table[i] = entry;
   }

   for (const uint8_t *byte = bytes, *end = byte + size; byte != end; byte++)
      crc = crc >> 8 ^ table[(uint8_t)crc ^ *byte];
   return ~crc;
}

void
serial_put(uint8_t byte)
{
   while (uart_txfull_read())
      ;
   uart_rxtx_write(byte);
}

static void
print_number(uint32_t value, unsigned base, int width, char pad)
{
   if (value >= base)
      print_number(value / base, base, width - 1, pad);
   else
      while (--width > 0)
         serial_put(pad);
   serial_put("0123456789abcdef"[value % base]);
}

int
printf(const char *format, ...)
{
   va_list arguments;

   va_start(arguments, format);
   for (; *format; format++) {
      if (*format == '\n')
         serial_put('\r');
      if (*format != '%') {
         serial_put(*format);
         continue;
      }

      const char pad = *++format == '0' ? '0' : ' ';
      int width = 0;

      for (; *format >= '0' && *format <= '9'; format++)
         width = 10 * width + *format - '0';
      format += *format == 'l';

      uint32_t value = va_arg(arguments, uint32_t);

      if (*format == 'd' && (int32_t)value < 0) {
         serial_put('-');
         value = -value;
      }
      if (*format == 's') {
         for (const char *text = (const char *)(uintptr_t)value; *text; text++)
            serial_put(*text);
      } else if (*format == 'c') {
         serial_put(value);
      } else {
         print_number(value, *format == 'x' ? 16 : 10, width, pad);
      }
   }
   va_end(arguments);
   return 0;
}

/* SPDX-License-Identifier: MIT */
/* Tokens, in text with any case, blanks, line ends and style of comment. */

#include "scanner.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tsr_spec.h"

#define NO_BREAK_SPACE  "\xc2\xa0"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void
scan_error(struct scanner *s, const char *format, ...)
{
   va_list args;

   if (scan_failed(s))
      return;

   s->assembly->error_line = s->line;
   va_start(args, format);
   vsnprintf(s->assembly->error, sizeof(s->assembly->error), format, args);
   va_end(args);

   /* The message may quote a corrupt file, and goes to a terminal. */
   for (char *c = s->assembly->error; *c; c++)
      *c = iscntrl((unsigned char)*c) ? '?' : *c;
}

void
scan_expected(struct scanner *s, const char *what)
{
   if (scan_peek(s))
      scan_error(s, "expected %s, not '%.*s'", what, 1 + (int)strcspn(s->at + 1, " \t\r\n,;"),
                 s->at);
   else if (*s->at == '#')
      scan_error(s, "expected %s, but '#' starts a comment", what);
   else
      scan_error(s, "expected %s before the end of the line", what);
}

static bool
skip(struct scanner *s, const char *text)
{
   const bool found = strncmp(s->at, text, strlen(text)) == 0;

   s->at += found ? strlen(text) : 0;
   return found;
}

char
scan_peek(struct scanner *s)
{
   do
      s->at += strspn(s->at, " \t\f\v");
   while (skip(s, NO_BREAK_SPACE) || skip(s, BYTE_ORDER_MARK));

   if (scan_failed(s) || strchr("\r\n;#", *s->at) || strncmp(s->at, "//", 2) == 0)
      return 0;
   return *s->at;
}

bool
scan_next_line(struct scanner *s)
{
   s->at += strcspn(s->at, "\r\n");
   if (!skip(s, "\r\n") && !skip(s, "\n") && !skip(s, "\r"))
      return false;

   s->line++;
   return true;
}

bool
scan_accept(struct scanner *s, char c)
{
   const bool found = scan_peek(s) == c;

   s->at += found;
   return found;
}

void
scan_require(struct scanner *s, char c)
{
   if (!scan_accept(s, c))
      scan_expected(s, (const char[]){'\'', c, '\'', 0});
}

static bool
in_name(char c)
{
   return isalnum((unsigned char)c) || c == '_';
}

bool
scan_name(struct scanner *s, char name[NAME_SIZE])
{
   unsigned length = 0;

   name[0] = 0;
   if (!in_name(scan_peek(s)) || isdigit((unsigned char)*s->at))
      return false;

   for (; in_name(*s->at) && length + 1 < NAME_SIZE; s->at++)
      name[length++] = (char)tolower((unsigned char)*s->at);
   name[length] = 0;

   if (in_name(*s->at))
      scan_error(s, "a name is longer than %d characters", NAME_SIZE - 1);
   return true;
}

bool
scan_at_number(struct scanner *s)
{
   const char *at = s->at;

   if (!scan_accept(s, '-'))
      scan_accept(s, '+');
   scan_accept(s, '.');

   const bool found = isdigit((unsigned char)scan_peek(s));

   s->at = at;
   return found;
}

static bool
at_hexadecimal(const struct scanner *s)
{
   return strncasecmp(s->at, "0x", 2) == 0;
}

uint64_t
scan_unsigned(struct scanner *s, uint64_t max, const char *what)
{
   char *end;

   if (!isdigit((unsigned char)scan_peek(s))) {
      scan_expected(s, what);
      return 0;
   }

   errno = 0;
   const uint64_t value = strtoull(s->at, &end, at_hexadecimal(s) ? 16 : 10);

   if (in_name(*end) || *end == '.')
      scan_expected(s, what);
   else if (errno || value > max)
      scan_error(s, "%.*s is too large for %s; the most is %" PRIu64, (int)(end - s->at), s->at,
                 what, max);

   s->at = end;
   return scan_failed(s) ? 0 : value;
}

uint32_t
scan_constant(struct scanner *s, bool is_float)
{
   const bool negative = scan_accept(s, '-');

   if (!negative)
      scan_accept(s, '+');
   scan_peek(s);

   const char after_digits = (char)tolower((unsigned char)s->at[strspn(s->at, "0123456789")]);

   /* It could mean the bits of the negated float, or of the negated integer. */
   if (negative && is_float && at_hexadecimal(s))
      scan_error(s, "the bits of a float take no sign; write -(0x...) to negate it");

   if (at_hexadecimal(s) || (!is_float && after_digits != '.' && after_digits != 'e')) {
      const uint32_t value = scan_unsigned(s, negative ? 1u << 31 : UINT32_MAX, "a constant");

      return negative ? -value : value;
   }

   char *end;

   errno = 0;
   const float value = strtof(s->at, &end);

   end += end > s->at && tolower((unsigned char)*end) == 'f';
   if (end == s->at || in_name(*end) || *end == '.')
      scan_expected(s, "a constant");
   else if (!isfinite(value))
      scan_error(s, "%.*s is too large for a float", (int)(end - s->at), s->at);
   else if (value == 0 && errno)
      scan_error(s, "%.*s is too small for a float", (int)(end - s->at), s->at);

   s->at = end;
   return tsr_float_bits(negative ? -value : value);
}

// SPDX-License-Identifier: MIT

#include "tsr_arguments.h"

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int
tsr_next_option(int argc, char **argv, const char *letters, const struct option *options,
                const char *usage)
{
   /* getopt_long() starts its messages with this, and err() with the short name. */
   argv[0] = program_invocation_short_name;

   const int option = getopt_long(argc, argv, letters, options, NULL);

   if (option == '?')
      errx(TSR_EXIT_INPUT, "try --help");

   if (option == 'h')
      printf("%s\n--version prints the release.\n", usage);
   else if (option == 'V')
      printf("%s (Tessera) %s\n", program_invocation_short_name, TSR_RELEASE);
   else
      return option;

   tsr_finish_output();
   exit(EXIT_SUCCESS);
}

void
tsr_answer_help(int argc, char **argv, const char *usage)
{
   static const struct option options[] = {TSR_LAST_OPTIONS};

   tsr_next_option(argc, argv, "h", options, usage);
}

const char *
tsr_only_argument(int argc, char **argv, const char *what)
{
   if (optind == argc)
      errx(TSR_EXIT_INPUT, "give one %s; try --help", what);
   if (optind < argc - 1) {
      errx(TSR_EXIT_INPUT, "give one %s, not '%s' and '%s'; try --help", what, argv[optind],
           argv[optind + 1]);
   }
   return argv[optind];
}

/* Returns what follows the number and its blanks, or NULL if there is none up to `max`. */
static const char *
scan_number(const char *text, uint64_t max, uint64_t *value)
{
   char *end;

   text += strspn(text, " \t");
   errno = 0;
   *value = strtoull(text, &end, 10);
   return isdigit((unsigned char)*text) && !errno && *value <= max ? end + strspn(end, " \t")
                                                                   : NULL;
}

uint64_t
tsr_parse_number(const char *text, uint64_t max, const char *what)
{
   uint64_t value;
   const char *end = scan_number(text, max, &value);

   if (!end || *end)
      errx(TSR_EXIT_INPUT, "%s must be a whole number up to %" PRIu64 ", not '%s'", what, max,
           text);
   return value;
}

void
tsr_parse_pair(const char *text, char separator, uint64_t max, const char *form, uint64_t pair[2])
{
   const char *end = scan_number(text, max, &pair[0]);

   if (!end || *end != separator || !(end = scan_number(end + 1, max, &pair[1])) || *end)
      errx(TSR_EXIT_INPUT, "expected %s, with whole numbers up to %" PRIu64 ", not '%s'", form, max,
           text);
}

const char *
tsr_parse_gpu(const char *text)
{
   if (strcmp(text, "rtl") != 0 && strcmp(text, "model") != 0)
      errx(TSR_EXIT_INPUT, "--gpu must be rtl or model, not '%s'", text);
   return text;
}

void
tsr_check_output(const char *output, const char *input)
{
   struct stat a, b;

   if (output && !stat(output, &a) && !stat(input, &b) && a.st_dev == b.st_dev &&
       a.st_ino == b.st_ino)
      errx(TSR_EXIT_INPUT, "%s: the output would overwrite the input", output);
}

void
tsr_check_writable(const char *output)
{
   char *folder = dirname(strdupa(output));
   struct stat status;

   if (!stat(output, &status) && S_ISDIR(status.st_mode))
      errx(TSR_EXIT_INPUT, "cannot write %s: it is a folder", output);
   if (access(output, W_OK) && (errno != ENOENT || access(folder, W_OK | X_OK)))
      err(TSR_EXIT_INPUT, "cannot write %s", output);
}

void
tsr_finish_output(void)
{
   if (fflush(stdout) || ferror(stdout))
      errx(TSR_EXIT_INPUT, "cannot write to standard output");
}

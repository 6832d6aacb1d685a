/* SPDX-License-Identifier: MIT */
/* tessera-run: assembles a program, and runs it as one dispatch. */

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "drm/tessera_drm.h"
#include "scanner.h"
#include "source.h"
#include "tsr_arguments.h"
#include "tsr_capture_writer.h"
#include "tsr_isa.h"
#include "tsr_progress.h"

#define JOB_ADDRESS  0x10000 /* the command, and the uniforms after it */
#define CODE_ADDRESS 0x100000
#define DATA_ADDRESS 0x200000
#define DATA_WORDS   (1u << 18)

#define USUAL_LIMIT 1000000

static const char usage[] =
   "Usage: tessera-run [OPTION...] SOURCE\n"
   "\n"
   "Assembles a program and runs it. u0 holds the address of 1 MiB of zeros, whose first\n"
   "words are printed afterwards. SOURCE may be -.\n"
   "\n"
   "  --gpu rtl|model      the gateware (default), or the C model, which has no clock\n"
   "  -t, --threads N      how many (default: 16)\n"
   "  -u, --uniform VALUE  the next of u1, u2 and so on, such as 7, 0xff or 0.5\n"
   "  -w, --words N        how many to print (default: one for each thread)\n"
   "  -k, --keep-waits     do not add the waits that the source leaves out\n"
   "  -o, --output FILE    also save the job as a capture\n"
   "  --limit CYCLES       stop a program that takes longer (default: 1000000; 0: never)\n"
   "\n"
   "The exit status is 1 if the program faults or is stopped, and 2 for an error in the\n"
   "source or the command line, or an output that cannot be written.\n";

struct run {
   const char *gpu, *source, *capture;
   enum tsr_asm_waits waits;
   uint32_t threads, words, limit;
   uint32_t uniforms[TSR_MAX_UNIFORM_WORDS], uniform_count;

   struct tsr_host_space *space;
   struct tsr_capture_writer *writer; /* or NULL */
};

static void
add_uniform(struct run *run, const char *text)
{
   struct tsr_assembly outcome = {0};
   struct scanner s = {.at = text, .line = 1, .assembly = &outcome};
   const uint32_t value = scan_constant(&s, false);

   if (scan_peek(&s))
      scan_expected(&s, "one number");
   if (scan_failed(&s))
      errx(TSR_EXIT_INPUT, "--uniform '%s': %s", text, outcome.error);
   if (run->uniform_count == TSR_MAX_UNIFORM_WORDS)
      errx(TSR_EXIT_INPUT, "the last uniform is u%d", TSR_MAX_UNIFORM_WORDS - 1);
   run->uniforms[run->uniform_count++] = value;
}

static void
parse_options(struct run *run, int argc, char **argv)
{
   static const struct option options[] = {
      {"gpu", required_argument, NULL, 'g'},     {"threads", required_argument, NULL, 't'},
      {"uniform", required_argument, NULL, 'u'}, {"words", required_argument, NULL, 'w'},
      {"keep-waits", no_argument, NULL, 'k'},    {"output", required_argument, NULL, 'o'},
      {"limit", required_argument, NULL, 'l'},   TSR_LAST_OPTIONS,
   };
   bool has_words = false;

   for (int option; (option = tsr_next_option(argc, argv, "t:u:w:ko:h", options, usage)) != -1;) {
      if (option == 'g')
         run->gpu = tsr_parse_gpu(optarg);
      else if (option == 't')
         run->threads = tsr_parse_number(optarg, DATA_WORDS, "--threads");
      else if (option == 'u')
         add_uniform(run, optarg);
      else if (option == 'w')
         run->words = tsr_parse_number(optarg, DATA_WORDS, "--words");
      else if (option == 'k')
         run->waits = TSR_ASM_KEEP_WAITS;
      else if (option == 'o')
         run->capture = optarg;
      else
         run->limit = tsr_parse_number(optarg, UINT32_MAX, "--limit");
      has_words |= option == 'w';
   }

   run->source = tsr_only_argument(argc, argv, "source");
   run->words = has_words ? run->words : run->threads;
   tsr_check_output(run->capture, run->source);
}

/* The fewest that hold every register that the program names, so that the most warps run. */
static enum tsr_registers
count_registers(const struct tsr_assembly *program)
{
   unsigned end = 0;

   for (unsigned i = 0; i < program->count; i++) {
      struct tsr_isa_instr instr;

      if (!tsr_isa_decode(program->code[i], &instr))
         continue;
      end = MAX(end, instr.dst + tsr_isa_results(&instr));
      for (unsigned n = 0; n < 3; n++) {
         const unsigned words = instr.op == TSR_OP_STORE && n == 1 ? instr.words : 1;

         if (instr.src[n].code < TSR_MAX_REGISTERS)
            end = MAX(end, instr.src[n].code + words);
      }
   }
   return end <= 32 ? TSR_REGISTERS_32 : end <= 64 ? TSR_REGISTERS_64 : TSR_REGISTERS_128;
}

/* Makes a buffer of at least `size` bytes, which starts with `bytes` unless that is NULL. */
static void *
add_buffer(const struct run *run, uint32_t address, const void *bytes, uint32_t size,
           uint32_t flags)
{
   const uint32_t whole = roundup(size, TSR_PAGE_SIZE);
   uint8_t *memory = tsr_host_map_new(run->space, address, whole, tsr_host_bo_access(flags));

   if (!memory)
      errx(EXIT_FAILURE, "no room for a buffer of %u bytes", size);
   if (bytes)
      memcpy(memory, bytes, size);
   if (run->writer)
      tsr_capture_sync(run->writer, &(struct tsr_capture_buffer){address, whole, flags, memory});
   return memory;
}

static void
add_job(const struct run *run, const struct tsr_assembly *program)
{
   const struct tsr_cmd_run dispatch = {
      .command = TSR_COMMAND_DISPATCH,
      .threads = run->threads,
      .shader = {.code = CODE_ADDRESS,
                 .uniforms = JOB_ADDRESS + TSR_CMD_RUN_BYTES,
                 .uniform_pairs = TSR_MAX_UNIFORM_WORDS / 2,
                 .registers = count_registers(program)},
   };
   uint32_t words[TSR_CMD_RUN_BYTES / 4 + TSR_MAX_UNIFORM_WORDS];

   tsr_cmd_run_pack(words, &dispatch);
   memcpy(words + TSR_CMD_RUN_BYTES / 4, run->uniforms, sizeof(run->uniforms));
   add_buffer(run, JOB_ADDRESS, words, sizeof(words), DRM_TESSERA_BO_READ_ONLY);
   add_buffer(run, CODE_ADDRESS, program->code, program->size,
              DRM_TESSERA_BO_READ_ONLY | DRM_TESSERA_BO_EXECUTE);
}

static void
print_words(const uint32_t *words, unsigned count)
{
   printf("word\thex\tinteger\tfloat\n");
   for (unsigned i = 0; i < count; i++) {
      /* As the GPU reads it, with denormals flushed. */
      const float value = words[i] >> 23 & 0xff ? tsr_bits_float(words[i]) : 0;

      printf("%u\t0x%08x\t%d\t%.9g\n", i, words[i], (int32_t)words[i], value);
   }
   tsr_finish_output();
}

int
main(int argc, char **argv)
{
   struct run run = {
      .gpu = "rtl",
      .threads = TSR_WARP_THREADS,
      .limit = USUAL_LIMIT,
      .uniforms = {DATA_ADDRESS},
      .uniform_count = 1,
   };
   struct tsr_host_result result;

   parse_options(&run, argc, argv);

   struct tsr_assembly program = assemble_file(run.source, run.waits, false, TSR_EXIT_INPUT);
   struct tsr_host_gpu *gpu = tsr_host_open_or_exit(run.gpu);

   if (!(run.space = tsr_host_space_create(gpu)))
      errx(EXIT_FAILURE, "no room for an address space");
   if (run.capture &&
       !(run.writer = tsr_capture_create(run.capture, true, tsr_host_read(gpu, TSR_REG_ID))))
      err(TSR_EXIT_INPUT, "%s", run.capture);

   if (run.writer)
      tsr_capture_frame(run.writer, 0);
   add_job(&run, &program);

   const uint32_t *data = add_buffer(&run, DATA_ADDRESS, NULL, 4 * DATA_WORDS, 0);

   if (run.writer && !(tsr_capture_job(run.writer, JOB_ADDRESS, TSR_CMD_RUN_BYTES) &&
                       tsr_capture_close(run.writer)))
      err(TSR_EXIT_INPUT, "%s", run.capture);

   tsr_host_set_limits(gpu, 0, run.limit);
   tsr_host_watch(gpu, tsr_progress_poll, NULL);
   tsr_progress_start(1, false);
   tsr_progress_job(0, gpu);
   tsr_host_run(run.space, JOB_ADDRESS, TSR_CMD_RUN_BYTES, &result);
   tsr_progress_hide();

   if (result.fault)
      tsr_host_print_fault(stderr, &result);
   else
      print_words(data, run.words);
   if (result.fault == TSR_FAULT_TIMEOUT)
      warnx("--limit allows a program more than %u cycles", run.limit);
   else if (result.counters[TSR_COUNTER_BUSY])
      warnx("%u cycles", result.counters[TSR_COUNTER_BUSY]);

   tsr_host_space_destroy(run.space);
   tsr_host_close(gpu);
   free(program.code);
   return result.fault ? TSR_EXIT_GPU : EXIT_SUCCESS;
}

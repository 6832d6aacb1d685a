/* SPDX-License-Identifier: MIT */
/* tessera-cc: compiles shaders as the driver would, with no GPU. */

#include <err.h>

#include "pipe/p_defines.h"
#include "util/u_dynarray.h"

#include "cc.h"
#include "input.h"
#include "tsr_arguments.h"

static const char usage[] =
   "Usage: tessera-cc [OPTION...] FILE...\n"
   "\n"
   "Compiles a program, and prints its assembly and statistics. The files are GLSL\n"
   "(.vert, .frag) or SPIR-V (.spv). Each .shader_test file is a program by itself.\n"
   "\n"
   "  -s, --stats             print only the statistics, as a table\n"
   "  -t, --time              print only the CPU time of each pass and each part\n"
   "  -p, --print-after PASS  print the IR whenever PASS changes it; `all` for any\n"
   "  -d, --debug FLAG,...    as in TESSERA_DEBUG: `trace` names the passes, and\n"
   "                          `nounswitch` and its like leave one out\n"
   "      --primitive KIND    triangles (the default), lines or points\n"
   "      --index-size BYTES  0 (the default), 1, 2 or 4\n"
   "      --cull FACE         back (the default), front or none\n"
   "\n"
   "The exit status is 1 for an error in a file, and 2 for one in the command line.\n";

static const char byte_order_mark[] = "\xef\xbb\xbf";

struct options {
   struct tsr_pipeline pipeline;
   struct tsr_geometry_key key;
   bool stats, time;
};

static bool
has_suffix(const char *path, const char *suffix)
{
   const char *dot = strrchr(path, '.');

   return dot && strcasecmp(dot, suffix) == 0;
}

static struct cc_source
read_source(void *memory, const char *path)
{
   struct cc_source source = {.name = path};
   char *bytes = read_input(path, &source.size, EXIT_FAILURE);
   const size_t skip = strncmp(bytes, byte_order_mark, 3) == 0 ? 3 : 0;

   source.size -= skip;
   source.bytes = ralloc_memdup(memory, bytes + skip, source.size + 1);
   source.stage = has_suffix(path, ".vert") ? MESA_SHADER_VERTEX : MESA_SHADER_FRAGMENT;
   free(bytes);
   return source;
}

static bool
link_glsl(struct cc_program *program, const struct options *options,
          const struct cc_source *sources, unsigned count)
{
   nir_shader_compiler_options *nir_options =
      ralloc_memdup(program, &tsr_nir_options, sizeof(tsr_nir_options));

   /* Mesa's linker unrolls too. */
   if (options->pipeline.debug & TSR_NO_UNROLL)
      nir_options->max_unroll_iterations = 0;

   for (unsigned i = 0; i < count; i++) {
      if (strlen(sources[i].bytes) != sources[i].size)
         return cc_fail(program, "%s is not ASCII or UTF-8 text", sources[i].name);
   }
   return cc_link_glsl(program, sources, count, nir_options);
}

static bool
starts_with(const char *text, const char *prefix)
{
   return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The format of piglit and of MESA_SHADER_CAPTURE_PATH. Only the shaders' sections matter here. */
static bool
load_shader_test(struct cc_program *program, const struct options *options, const char *path)
{
   const char *text = read_source(program, path).bytes;
   const char *version = strstr(text, "\nGLSL ES >=")    ? "#version 100\n"
                         : strstr(text, "\nGLSL >= 1.2") ? "#version 120\n"
                                                         : "";
   struct util_dynarray sources;

   util_dynarray_init(&sources, program);

   for (const char *section = text, *next; section; section = next ? next + 1 : NULL) {
      const bool vertex = starts_with(section, "[vertex shader");
      const char *body = strchrnul(section, '\n');

      next = strstr(body, "\n[");
      body = ralloc_strndup(program, body, next ? (size_t)(next + 1 - body) : strlen(body));

      if (starts_with(section, "[vertex shader passthrough]"))
         body = "attribute vec4 piglit_vertex; void main() { gl_Position = piglit_vertex; }";
      else if (!starts_with(section, "[vertex shader]") &&
               !starts_with(section, "[fragment shader]"))
         continue;

      body = ralloc_asprintf(program, "%s%s", strstr(body, "#version") ? "" : version, body);

      const struct cc_source source = {path, vertex ? MESA_SHADER_VERTEX : MESA_SHADER_FRAGMENT,
                                       body, strlen(body)};

      util_dynarray_append(&sources, struct cc_source, source);
   }

   if (sources.size == 0)
      return cc_fail(program, "it has no [vertex shader] or [fragment shader] section");
   return link_glsl(program, options, sources.data,
                    util_dynarray_num_elements(&sources, struct cc_source));
}

static bool
load(struct cc_program *program, const struct options *options, char **paths, unsigned count)
{
   struct cc_source *sources = ralloc_array(program, struct cc_source, count);
   const bool spirv = has_suffix(paths[0], ".spv");

   if (has_suffix(paths[0], ".shader_test") && count == 1)
      return load_shader_test(program, options, paths[0]);

   for (unsigned i = 0; i < count; i++) {
      if (spirv ? !has_suffix(paths[i], ".spv")
                : !has_suffix(paths[i], ".vert") && !has_suffix(paths[i], ".frag"))
         errx(TSR_EXIT_INPUT,
              "%s: the files must be all .vert and .frag, all .spv, or all .shader_test", paths[i]);

      sources[i] = read_source(program, paths[i]);
      if (spirv && !cc_load_spirv(program, &sources[i]))
         return count > 1 && cc_fail(program, "%s: %s", paths[i], program->error);
   }
   return spirv || link_glsl(program, options, sources, count);
}

static void
print_row(const char *name, const char *stage, const struct tsr_binary *binary, unsigned effective)
{
   printf("%s\t%s\t%u\t%u\t%u\t%u\t%u\t%u\t", name, stage, binary->stats.instructions,
          binary->stats.executed, binary->stats.special_functions,
          TSR_WARP_SLOTS >> binary->registers, binary->uniform_count,
          binary->stats.spills + binary->stats.fills);

   for (const struct debug_named_value *option = tsr_debug_options; option->name; option++) {
      if (util_is_power_of_two_nonzero(option->value) && (effective & option->value)) {
         effective &= ~option->value;
         printf("%s%s", option->name + strlen("no"), effective ? "," : "");
      }
   }
   putchar('\n');
}

static void
complain(const char *path, const char *error)
{
   int length = (int)strlen(error);

   while (length > 0 && error[length - 1] == '\n')
      length--;
   fflush(stdout);
   warnx("%s%s%.*s", path ?: "", path ? ": " : "", length, error);
}

/* Compiles one program, and returns whether it could. */
static bool
run(struct options *options, char **paths, unsigned count)
{
   struct cc_program *program = rzalloc(NULL, struct cc_program);
   struct tsr_pipeline *pipeline = &options->pipeline;
   struct cc_variant variant = {0};

   cc_time_nothing();

   bool good = load(program, options, paths, count);

   cc_time_front_end();
   if (good && !options->stats && !options->time)
      fputs(program->layout ?: "", stdout);

   pipeline->effective = 0;
   good = good && cc_compile(program, pipeline, options->key, &variant);

   if (good && options->stats && variant.geometry.code)
      print_row(paths[0], "geometry", &variant.geometry, pipeline->effective);
   if (good && options->stats && variant.fragment.code)
      print_row(paths[0], "fragment", &variant.fragment, pipeline->effective);
   if (!good)
      complain(count == 1 ? paths[0] : NULL, program->error);

   tsr_binary_finish(&variant.geometry);
   tsr_binary_finish(&variant.fragment);
   ralloc_free(program);
   return good;
}

static unsigned
look_up(const char *option, const char *word, const struct debug_named_value *choices)
{
   for (const struct debug_named_value *choice = choices; choice->name; choice++) {
      if (strcmp(word, choice->name) == 0)
         return choice->value;
   }

   fprintf(stderr, "tessera-cc: --%s has no '%s'; it takes", option, word);
   for (const struct debug_named_value *choice = choices; choice->name; choice++)
      fprintf(stderr, " %s", choice->name);
   fputc('\n', stderr);
   exit(TSR_EXIT_INPUT);
}

static void
parse_options(struct options *options, int argc, char **argv)
{
   static const struct option names[] = {
      {"stats", no_argument, NULL, 's'},
      {"time", no_argument, NULL, 't'},
      {"print-after", required_argument, NULL, 'p'},
      {"debug", required_argument, NULL, 'd'},
      {"primitive", required_argument, NULL, 'P'},
      {"index-size", required_argument, NULL, 'I'},
      {"cull", required_argument, NULL, 'C'},
      TSR_LAST_OPTIONS,
   };
   static const struct debug_named_value primitives[] = {{"triangles", MESA_PRIM_TRIANGLES, NULL},
                                                         {"lines", MESA_PRIM_LINES, NULL},
                                                         {"points", MESA_PRIM_POINTS, NULL},
                                                         {0}};
   static const struct debug_named_value sizes[] = {
      {"0", 0, NULL}, {"1", 1, NULL}, {"2", 2, NULL}, {"4", 4, NULL}, {0}};
   static const struct debug_named_value faces[] = {{"back", PIPE_FACE_BACK, NULL},
                                                    {"front", PIPE_FACE_FRONT, NULL},
                                                    {"none", PIPE_FACE_NONE, NULL},
                                                    {0}};

   for (int option; (option = tsr_next_option(argc, argv, "stp:d:h", names, usage)) != -1;) {
      switch (option) {
      case 's':
         options->stats = true;
         break;
      case 't':
         options->time = true;
         options->pipeline.observer = cc_time_pass;
         break;
      case 'p':
         options->pipeline.print_after = optarg;
         break;
      case 'd':
         for (char *flag = strtok(optarg, ", "); flag; flag = strtok(NULL, ", "))
            options->pipeline.debug |= look_up("debug", flag, tsr_debug_options);
         break;
      case 'P':
         options->key.primitive = look_up("primitive", optarg, primitives);
         break;
      case 'I':
         options->key.index_size = look_up("index-size", optarg, sizes);
         break;
      default:
         options->key.cull_face = look_up("cull", optarg, faces);
         break;
      }
   }

   if (optind == argc)
      errx(TSR_EXIT_INPUT, "no file given; try --help");
}

int
main(int argc, char **argv)
{
   struct options options = {
      .pipeline = tsr_default_pipeline(),
      .key = {.primitive = MESA_PRIM_TRIANGLES, .cull_face = PIPE_FACE_BACK, .front_ccw = true},
   };
   bool good = true, each_alone = true;

   parse_options(&options, argc, argv);
   glsl_type_singleton_init_or_ref();
   options.pipeline.out = stdout;

   if (options.stats)
      puts(
         "program\tstage\tinstructions\texecuted\tspecial\twarps\tuniforms\tspills\toptimisations");
   else if (!options.time)
      options.pipeline.debug |= TSR_DEBUG_SHADERS;

   for (int i = optind; i < argc; i++)
      each_alone &= has_suffix(argv[i], ".shader_test");
   for (int i = optind; i < argc; i += each_alone ? 1 : argc)
      good &= run(&options, &argv[i], each_alone ? 1 : argc - optind);

   if (options.time)
      cc_print_times(stdout);
   if (fflush(stdout) != 0)
      err(EXIT_FAILURE, "cannot write the output");
   if (good && options.pipeline.print_after && !options.pipeline.pass_found)
      errx(TSR_EXIT_INPUT, "no pass named %s ran; --debug trace lists them",
           options.pipeline.print_after);
   return good ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* SPDX-License-Identifier: MIT */
/*
 * Compiles shaders/spirv.vert and spirv.frag from their SPIR-V, and draws with
 * them on the gateware and on the model, through the bare-metal host.
 */

#include <math.h>

#include "cc.h"
#include "input.h"
#include "report.h"
#include "tsr_host_gpu.h"

#define WIDTH   64
#define HEIGHT  16
#define ADDRESS 0x100000
#define MEMORY  0x40000
#define HEAP    0x10000
#define TURNS   5

struct job {
   uint8_t *memory;
   uint32_t used;
   uint8_t commands[6][TSR_CMD_RUN_BYTES];
   unsigned count;
};

static uint32_t
upload(struct job *job, const void *bytes, uint32_t size)
{
   const uint32_t offset = job->used;

   if (bytes)
      memcpy(job->memory + offset, bytes, size);
   job->used += align(size, 64);
   return ADDRESS + offset;
}

static uint32_t
upload_uniforms(struct job *job, const struct tsr_uniform *uniforms, unsigned count,
                const void *user, const struct tsr_draw_params *params)
{
   uint32_t words[2 * TSR_MAX_UNIFORM_WORDS];

   for (unsigned i = 0; i < count; i++) {
      const uint8_t *from = uniforms[i].source == TSR_UNIFORM_USER ? user : (const void *)params;

      words[i] = uniforms[i].value;
      if (uniforms[i].source == TSR_UNIFORM_USER || uniforms[i].source == TSR_UNIFORM_PARAM)
         memcpy(&words[i], from + sizeof(*words) * uniforms[i].value, sizeof(*words));
   }
   return upload(job, words, 4 * count);
}

/* Uploads a shader with its uniforms, and dispatches its preamble. */
static struct tsr_shader
prepare(struct job *job, const struct tsr_binary *binary, const void *user,
        struct tsr_draw_params params)
{
   const struct tsr_preamble *preamble = &binary->preamble;
   struct tsr_shader shader = {.uniform_pairs = binary->uniform_count / 2,
                               .registers = binary->registers};
   struct tsr_cmd_run run = {.command = TSR_COMMAND_DISPATCH, .threads = 1};

   shader.code = upload(job, binary->code, binary->code_size);
   shader.uniforms = upload_uniforms(job, binary->uniforms,
                                     binary->uniform_count + preamble->input_count, user, &params);

   params.preamble_list = upload(job, &shader.uniforms, sizeof(shader.uniforms));
   run.shader = (struct tsr_shader){
      .code = shader.code + preamble->offset,
      .uniforms = upload_uniforms(job, preamble->uniforms, preamble->uniform_count, NULL, &params),
      .uniform_pairs = preamble->uniform_count / 2,
      .registers = preamble->registers,
   };
   if (preamble->instructions)
      tsr_cmd_run_pack(job->commands[job->count++], &run);
   return shader;
}

static uint32_t
upload_fragment_state(struct job *job, const struct tsr_binary *binary)
{
   const struct {
      float light[2];
      int turns;
   } settings = {{3, 4}, TURNS};
   const struct tsr_blend_equation replace = {.src_invert = true};
   const struct tsr_stencil off = {.func = TSR_COMPARE_ALWAYS};
   const struct tsr_fragment_state state = {
      .shader = prepare(job, binary, &settings, (struct tsr_draw_params){0}),
      .raster = {.max_x = WIDTH - 1, .max_y = HEIGHT - 1},
      .blend = {.colour = replace, .alpha = replace, .write_mask = 0xf},
      .zs = {.front = off, .back = off, .depth_func = TSR_COMPARE_ALWAYS},
   };
   uint8_t packed[TSR_FRAGMENT_STATE_BYTES];

   tsr_fragment_state_pack(packed, &state);
   return upload(job, packed, sizeof(packed));
}

/* One triangle covers the target. The two matrices multiply to a half turn. */
static void
build_job(struct job *job, const struct cc_variant *variant)
{
   static const float positions[] = {1, 1, -3, 1, 1, -3};
   static const float matrices[][4] = {{0, 2}, {-2, 0}, {0, 0.5f}, {-0.5f, 0}};
   const uint32_t heap = upload(job, NULL, HEAP), image = upload(job, NULL, 4 * WIDTH * HEIGHT);
   struct tsr_draw_params params = {
      .vertex_count = 3,
      .viewport_scale = {WIDTH / 2.0f, HEIGHT / 2.0f, 0.5f},
      .viewport_offset = {WIDTH / 2.0f, HEIGHT / 2.0f, 0.5f},
      .bounds_max = {WIDTH - 1, HEIGHT - 1},
   };

   params.fragment_state = upload_fragment_state(job, &variant->fragment);
   params.attributes[0].address = upload(job, positions, sizeof(positions));
   params.attributes[0].stride = 2 * sizeof(float);
   tsr_derive_draw_params(&params);

   const struct tsr_cmd_run draw = {.command = TSR_COMMAND_DRAW,
                                    .record_units = variant->record_units,
                                    .threads = 1,
                                    .shader = prepare(job, &variant->geometry, matrices, params)};
   const struct tsr_cmd_target target = {.command = TSR_COMMAND_TARGET,
                                         .has_colour = true,
                                         .max_x = WIDTH - 1,
                                         .max_y = HEIGHT - 1,
                                         .colour = image,
                                         .colour_stride = 4 * WIDTH};
   const struct tsr_cmd_begin begin = {.command = TSR_COMMAND_BEGIN,
                                       .colour_ops.store = true,
                                       .heap = heap,
                                       .heap_pages = HEAP / TSR_PAGE_SIZE};

   tsr_cmd_target_pack(job->commands[job->count++], &target);
   tsr_cmd_begin_pack(job->commands[job->count++], &begin);
   tsr_cmd_run_pack(job->commands[job->count++], &draw);
   tsr_cmd_end_pack(job->commands[job->count++], &(struct tsr_cmd_end){TSR_COMMAND_END});
}

static bool
draw(const char *name, const struct cc_variant *variant, uint8_t image[HEIGHT][WIDTH][4])
{
   struct tsr_host_gpu *gpu = tsr_host_open(name);
   struct tsr_host_space *space = gpu ? tsr_host_space_create(gpu) : NULL;
   struct tsr_host_result result;

   if (!space)
      exit(EXIT_FAILURE);

   struct job job = {
      .memory = tsr_host_map_new(space, ADDRESS, MEMORY, TSR_HOST_WRITE | TSR_HOST_EXECUTE)};

   build_job(&job, variant);

   const uint32_t size = job.count * TSR_CMD_RUN_BYTES;
   const bool ran = tsr_host_run(space, upload(&job, job.commands, size), size, &result);

   if (!ran)
      tsr_host_print_fault(stdout, &result);
   memcpy(image, job.memory + HEAP, 4 * WIDTH * HEIGHT);
   tsr_host_space_destroy(space);
   tsr_host_close(gpu);
   return ran;
}

static bool
is_right(const uint8_t pixel[4], int x, int y)
{
   float orbit = floorf(x / 8.0f) / 8;

   for (int i = 0; i < TURNS; i++)
      orbit = orbit > 0.5f ? orbit * 0.75f : orbit + 0.125f;

   const float want[] = {1 - (x + 0.5f) / WIDTH, 1 - (y + 0.5f) / HEIGHT, orbit, 0.6f};

   for (int c = 0; c < 4; c++) {
      if (fabsf(pixel[c] - (y < 4 ? 0 : 255 * want[c])) > 0.51f) {
         printf("# channel %d at (%d, %d) is %d\n", c, x, y, pixel[c]);
         return false;
      }
   }
   return true;
}

static bool
load(struct cc_program *program, const char *path)
{
   struct cc_source source = {.name = path};
   void *bytes = read_input(path, &source.size);

   source.bytes = bytes;

   const bool loaded = cc_load_spirv(program, &source);

   free(bytes);
   return loaded;
}

int
main(void)
{
   static uint8_t rtl[HEIGHT][WIDTH][4], model[HEIGHT][WIDTH][4];
   struct cc_program *program = rzalloc(NULL, struct cc_program);
   struct tsr_pipeline pipeline = tsr_default_pipeline();
   const struct tsr_geometry_key key = {.primitive = MESA_PRIM_TRIANGLES};
   struct cc_variant variant;

   glsl_type_singleton_init_or_ref();
   if (load(program, "build/tests/compiler/spirv.vert.spv") &&
       load(program, "build/tests/compiler/spirv.frag.spv"))
      cc_compile(program, &pipeline, key, &variant);

   report_text(program->error ?: "", "", "SPIR-V compiles");
   if (program->error)
      return test_status();

   report(variant.geometry.preamble.instructions && variant.fragment.preamble.instructions,
          "both shaders have a preamble");

   bool right = draw("rtl", &variant, rtl);

   for (int i = 0; i < WIDTH * HEIGHT && right; i++)
      right = is_right(rtl[i / WIDTH][i % WIDTH], i % WIDTH, i / WIDTH);

   report(right, "the gateware draws what the shaders say");
   report(draw("model", &variant, model) && memcmp(rtl, model, sizeof(rtl)) == 0,
          "the model draws the same");
   return test_status();
}

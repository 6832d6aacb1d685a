/* SPDX-License-Identifier: MIT */
/* GLSL, through Mesa's own compiler and linker, in a context that has the driver's limits. */

#include <regex.h>

#include "cc.h"

#include "compiler/glsl/gl_nir.h"
#include "compiler/glsl/gl_nir_linker.h"
#include "compiler/glsl/linker_util.h"
#include "compiler/glsl/string_to_uint_map.h"
#include "main/mtypes.h"
#include "program/prog_parameter.h"

/* Mesa declares these only in headers that are C++, or that need a whole state tracker. */
void _mesa_glsl_builtin_functions_init_or_ref(void);
void _mesa_glsl_compile_shader(struct gl_context *ctx, struct gl_shader *shader, FILE *dump_ir_file,
                               bool dump_ast, bool dump_hir, bool force_recompile);
bool st_nir_unlower_io_to_vars(nir_shader *nir);

static struct gl_program *
new_program(struct gl_context *ctx, gl_shader_stage stage, UNUSED GLuint id, UNUSED bool is_arb_asm)
{
   struct gl_program *program = rzalloc(ctx, struct gl_program);

   program->RefCount = 1;
   program->info.stage = stage;
   return program;
}

static struct gl_context *
create_context(void *memory, const nir_shader_compiler_options *options)
{
   struct gl_context *ctx = rzalloc(memory, struct gl_context);
   struct gl_constants *limits = &ctx->Const;

   ctx->API = API_OPENGL_COMPAT;
   ctx->Version = ctx->Extensions.Version = 21;
   ctx->Driver.NewProgram = new_program;
   ctx->Extensions.dummy_true = true;
   ctx->Extensions.ARB_ES2_compatibility = true;
   ctx->Extensions.ARB_draw_instanced = true;
   ctx->Extensions.ARB_shader_texture_lod = true;
   ctx->Extensions.ARB_shadow = true;
   ctx->Extensions.EXT_gpu_shader4 = true;
   ctx->Extensions.EXT_texture_integer = true;
   ctx->Extensions.NV_texture_rectangle = true;
   ctx->Extensions.OES_standard_derivatives = true;
   ctx->Extensions.OES_EGL_image_external = true;
   ctx->Extensions.OES_texture_3D = true;

   limits->GLSLVersion = limits->GLSLVersionCompat = 120;
   limits->NativeIntegers = limits->PackedDriverUniformStorage = true;
   limits->GLSLFragCoordIsSysVal = limits->GLSLFrontFacingIsSysVal = true;
   limits->GLSLLowerConstArrays = true;
   limits->MaxLights = limits->MaxClipPlanes = 8;
   limits->MaxTextureUnits = limits->MaxTextureCoordUnits = 8;
   limits->MaxCombinedTextureImageUnits = 2 * TSR_MAX_TEXTURES;
   limits->MaxVarying = TSR_MAX_VARYINGS;
   limits->MaxDrawBuffers = 1;
   limits->MinProgramTexelOffset = -8;
   limits->MaxProgramTexelOffset = 7;
   limits->MaxUserAssignableUniformLocations = TSR_MAX_UNIFORM_COMPONENTS;

   for (unsigned stage = 0; stage < MESA_SHADER_STAGES; stage++) {
      struct gl_program_constants *program = &limits->Program[stage];

      program->MaxAttribs = TSR_MAX_ATTRIBUTES;
      program->MaxTextureImageUnits = TSR_MAX_TEXTURES;
      program->MaxUniformComponents = TSR_MAX_UNIFORM_COMPONENTS;
      program->MaxCombinedUniformComponents = TSR_MAX_UNIFORM_COMPONENTS;
      program->MaxInputComponents = program->MaxOutputComponents = 4 * limits->MaxVarying;
      limits->ShaderCompilerOptions[stage].NirOptions = options;
      limits->ShaderCompilerOptions[stage].MaxIfDepth = UINT_MAX;
   }
   return ctx;
}

static bool
compile(struct gl_context *ctx, struct gl_shader_program *linked, const struct cc_source *sources)
{
   for (unsigned i = 0; i < linked->NumShaders; i++) {
      struct gl_shader *shader = linked->Shaders[i] = rzalloc(linked, struct gl_shader);

      shader->Stage = sources[i].stage;
      shader->Type = shader->Stage == MESA_SHADER_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER;
      shader->Source = sources[i].bytes;
      _mesa_blake3_compute(shader->Source, sources[i].size, shader->source_blake3);
      _mesa_glsl_compile_shader(ctx, shader, NULL, false, false, true);
      ralloc_steal(linked, shader->nir);

      if (!shader->CompileStatus)
         return cc_fail(ralloc_parent(ctx), "the %s shader does not compile:\n%s",
                        _mesa_shader_stage_to_string(shader->Stage), shader->InfoLog);
   }
   return true;
}

static nir_shader *
take_shader(struct cc_program *program, struct gl_shader_program *linked, gl_shader_stage stage)
{
   struct gl_linked_shader *shader = linked->_LinkedShaders[stage];

   if (!shader)
      return NULL;

   nir_shader *nir = shader->Program->nir;

   ralloc_steal(program, nir);
   nir->info.name = _mesa_shader_stage_to_string(stage);
   nir_remove_dead_variables(nir, nir_var_shader_in | nir_var_shader_out, NULL);
   cc_lower_uniforms(program, nir);
   NIR_PASS(_, nir, gl_nir_lower_samplers, linked);
   NIR_PASS(_, nir, nir_recompute_io_bases, nir_var_shader_in);
   NIR_PASS(_, nir, st_nir_unlower_io_to_vars);

   if (shader->Program->Parameters)
      _mesa_free_parameter_list(shader->Program->Parameters);
   ralloc_free(shader);
   return nir;
}

static bool
link_shaders(struct cc_program *program, struct gl_context *ctx, struct gl_shader_program *linked)
{
   linked->data->LinkStatus = LINKING_SUCCESS;
   link_shaders_init(ctx, linked);

   if (!linked->data->LinkStatus || !gl_nir_link_glsl(ctx, linked) || !linked->data->LinkStatus)
      return cc_fail(program, "the shaders do not link:\n%s", linked->data->InfoLog);

   program->vertex = take_shader(program, linked, MESA_SHADER_VERTEX);
   program->fragment = take_shader(program, linked, MESA_SHADER_FRAGMENT);
   return true;
}

static void
blank_comments(char *text)
{
   while ((text = strchr(text, '/'))) {
      char *end = text + 1;

      if (text[1] == '/') {
         end = text + strcspn(text, "\r\n");
         memset(text, ' ', end - text);
      } else if (text[1] == '*') {
         end = strstr(text + 2, "*/");
         end = end ? end + 2 : text + strlen(text);
         memset(text, ' ', end - text);
      }
      text = end;
   }
}

static bool
matches(const char *text, const char *pattern)
{
   regex_t regex;

   if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB))
      abort();

   const bool found = regexec(&regex, text, 0, NULL, 0) == 0;

   regfree(&regex);
   return found;
}

/* A shader that names no version is meant for OpenGL ES if it has a precision statement. */
static bool
is_for_es(const char *source)
{
   char *text = ralloc_strdup(NULL, source);

   blank_comments(text);

   const bool es = matches(text, "#\\s*version\\b")
                      ? matches(text, "#\\s*version\\s+100\\b")
                      : matches(text, "\\bprecision\\s+\\w+\\s+\\w+\\s*;");

   ralloc_free(text);
   return es;
}

bool
cc_link_glsl(struct cc_program *program, const struct cc_source *sources, unsigned count,
             const nir_shader_compiler_options *options)
{
   struct gl_context *ctx = create_context(program, options);
   struct gl_shader_program *linked = rzalloc(program, struct gl_shader_program);
   unsigned stages = 0;

   _mesa_glsl_builtin_functions_init_or_ref();

   for (unsigned i = 0; i < count; i++) {
      if (is_for_es(sources[i].bytes))
         ctx->API = API_OPENGLES2;
      stages |= BITFIELD_BIT(sources[i].stage);
   }

   linked->data = rzalloc(linked, struct gl_shader_program_data);
   linked->data->InfoLog = ralloc_strdup(linked->data, "");
   linked->Shaders = rzalloc_array(linked, struct gl_shader *, count);
   linked->NumShaders = count;
   linked->SeparateShader = util_bitcount(stages) == 1;
   linked->AttributeBindings = linked->FragDataBindings = linked->FragDataIndexBindings =
      string_to_uint_map_ctor();
   exec_list_make_empty(&linked->EmptyUniformLocations);

   const bool good = compile(ctx, linked, sources) && link_shaders(program, ctx, linked);

   string_to_uint_map_dtor(linked->AttributeBindings);
   return good;
}

/* SPDX-License-Identifier: MIT */
/* What the driver offers the state tracker: OpenGL ES 2.0, and OpenGL 2.1 with integers. */
#include "util/os_misc.h"
#include "util/u_screen.h"

#include "tessera/compiler/tsr_compiler.h"
#include "tsr_resource.h"
#include "tsr_screen.h"

static int
get_shader_param(UNUSED struct pipe_screen *screen, enum pipe_shader_type stage,
                 enum pipe_shader_cap param)
{
   if (stage != PIPE_SHADER_VERTEX && stage != PIPE_SHADER_FRAGMENT)
      return 0;

   switch (param) {
   case PIPE_SHADER_CAP_MAX_INSTRUCTIONS:
   case PIPE_SHADER_CAP_MAX_ALU_INSTRUCTIONS:
   case PIPE_SHADER_CAP_MAX_TEX_INSTRUCTIONS:
   case PIPE_SHADER_CAP_MAX_TEX_INDIRECTIONS:
      return 16384;
   case PIPE_SHADER_CAP_MAX_CONTROL_FLOW_DEPTH:
      return 24;
   case PIPE_SHADER_CAP_MAX_INPUTS:
      return stage == PIPE_SHADER_VERTEX ? TSR_MAX_ATTRIBUTES : TSR_MAX_VARYINGS;
   case PIPE_SHADER_CAP_MAX_OUTPUTS:
      return stage == PIPE_SHADER_VERTEX ? TSR_MAX_VARYINGS : 1;
   case PIPE_SHADER_CAP_MAX_CONST_BUFFER0_SIZE:
      return 4 * TSR_MAX_UNIFORM_COMPONENTS;
   case PIPE_SHADER_CAP_MAX_TEMPS:
      return 256;
   case PIPE_SHADER_CAP_MAX_TEXTURE_SAMPLERS:
   case PIPE_SHADER_CAP_MAX_SAMPLER_VIEWS:
      return TSR_MAX_TEXTURES;
   case PIPE_SHADER_CAP_SUPPORTED_IRS:
      return BITFIELD_BIT(PIPE_SHADER_IR_NIR);
   case PIPE_SHADER_CAP_MAX_CONST_BUFFERS:
   case PIPE_SHADER_CAP_CONT_SUPPORTED:
   case PIPE_SHADER_CAP_INDIRECT_TEMP_ADDR:
   case PIPE_SHADER_CAP_INDIRECT_CONST_ADDR:
   case PIPE_SHADER_CAP_INTEGERS:
      return 1;
   default:
      return 0;
   }
}

void
tsr_screen_init_caps(struct pipe_screen *screen)
{
   struct pipe_caps *caps = (struct pipe_caps *)&screen->caps;

   screen->get_shader_param = get_shader_param;
   u_init_pipe_screen_caps(screen, 1);

   uint64_t memory;
   if (os_get_total_physical_memory(&memory))
      caps->video_memory = memory >> 20;

   caps->uma = true;
   caps->native_fence_fd = true;
   caps->invalidate_buffer = true;
   caps->texture_transfer_modes = 0;
   caps->device_reset_status_query = true;
   caps->robust_buffer_access_behavior = true;

   caps->npot_textures = true;
   caps->texture_swizzle = true;
   caps->texture_barrier = true;
   caps->generate_mipmap = true;
   caps->max_texture_2d_size = TSR_MAX_TEXTURE_SIZE;
   caps->max_texture_3d_levels = TSR_MAX_3D_LEVELS;
   caps->max_texture_cube_levels = TSR_MAX_TEXTURE_LEVELS;
   caps->max_texture_lod_bias = 15.0f;

   caps->blend_equation_separate = true;
   caps->mixed_color_depth_bits = true;
   caps->mixed_framebuffer_sizes = true;
   caps->dithering = false;

   caps->occlusion_query = true;
   caps->vs_instanceid = true;
   caps->vertex_element_instance_divisor = true;

   caps->gpu_shader4 = true;
   caps->packed_uniforms = true;
   caps->tgsi_texcoord = true;
   caps->max_varyings = TSR_MAX_VARYINGS;
   caps->fragment_shader_derivatives = true;
   caps->fragment_shader_texture_lod = true;
   caps->fs_coord_origin_upper_left = true;
   caps->fs_coord_pixel_center_half_integer = true;
   caps->fs_position_is_sysval = true;
   caps->fs_face_is_integer_sysval = true;

   /* The state tracker puts these in the shaders. */
   caps->alpha_test = false;
   caps->two_sided_color = false;
   caps->clip_planes = 0;
   caps->vertex_color_unclamped = true;

   caps->clip_halfz = true;
   caps->rasterizer_subpixel_bits = TSR_SUBPIXEL_BITS;
   caps->min_line_width = caps->min_line_width_aa = 1.0f;
   caps->min_point_size = caps->min_point_size_aa = 1.0f;
   caps->max_line_width = caps->max_line_width_aa = TSR_MAX_POINT_SIZE;
   caps->max_point_size = caps->max_point_size_aa = TSR_MAX_POINT_SIZE;
   caps->line_width_granularity = caps->point_size_granularity = 0.125f;
}

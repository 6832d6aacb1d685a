# SPDX-License-Identifier: MIT

files_tessera = files(
  'tsr_batch.c',
  'tsr_blend.c',
  'tsr_blit.c',
  'tsr_bo.c',
  'tsr_bo_cache.c',
  'tsr_caps.c',
  'tsr_clear.c',
  'tsr_context.c',
  'tsr_disk_cache.c',
  'tsr_draw.c',
  'tsr_emit.c',
  'tsr_fence.c',
  'tsr_format.c',
  'tsr_key.c',
  'tsr_layout.c',
  'tsr_narrow.c',
  'tsr_pass.c',
  'tsr_planes.c',
  'tsr_preamble.c',
  'tsr_program.c',
  'tsr_query.c',
  'tsr_resource.c',
  'tsr_screen.c',
  'tsr_share.c',
  'tsr_state.c',
  'tsr_submit.c',
  'tsr_texture.c',
  'tsr_transfer.c',
  'tsr_workload.c',
  'tsr_zs.c',
)

libtessera = static_library(
  'tessera',
  files_tessera,
  include_directories : [inc_include, inc_src, inc_gallium, inc_gallium_aux, inc_tessera],
  gnu_symbol_visibility : 'hidden',
  dependencies : [dep_libdrm, idep_mesautil, idep_nir_headers, idep_tessera_compiler],
)

driver_tessera = declare_dependency(
  compile_args : '-DGALLIUM_TESSERA',
  link_with : libtessera,
)

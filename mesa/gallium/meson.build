# SPDX-License-Identifier: MIT

libtessera = static_library(
  'tessera',
  files('tsr_screen.c'),
  include_directories : [inc_include, inc_src, inc_gallium, inc_gallium_aux, inc_tessera],
  gnu_symbol_visibility : 'hidden',
  dependencies : [dep_libdrm, idep_mesautil, idep_nir_headers, idep_tessera_compiler],
)

driver_tessera = declare_dependency(
  compile_args : '-DGALLIUM_TESSERA',
  link_with : libtessera,
)

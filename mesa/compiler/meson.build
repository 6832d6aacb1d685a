# SPDX-License-Identifier: MIT

idep_tessera_compiler = declare_dependency(include_directories : inc_tessera)

base_sources = files(
  'child.c',
  'clock.c',
  'cores.c',
  'csv.c',
  'embedded.c',
  'error.c',
  'file.c',
  'json.c',
  'json_map.c',
  'memory.c',
  'message.c',
  'paths.c',
  'rounding.c',
  'statistics.c',
  'text.c',
  'utf8.c',
  'yaml_advice.c',
  'yaml_tree.c',
  'zip.c',
  'zone.c',
  'zone_time.c',
)

base = declare_dependency(
  link_with: static_library(
    'base',
    base_sources,
    include_directories: root,
    implicit_include_directories: false,  # csv.h and zip.h here would hide the libraries'
    dependencies: [cjson, csv, glib, icu, maths, yaml, zip],
    c_args: '-DJUDGE_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
  ),
  include_directories: root,
  dependencies: [cjson, maths, yaml],
)

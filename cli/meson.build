# Each folder adds its C sources, and the files that are embedded as they are.
cli_library_sources = []
cli_file_sources = []
subdir('bench')
subdir('command')
subdir('export')
subdir('help')
subdir('hosting')
subdir('local')
subdir('marking')
subdir('remote')
subdir('scaffold')
subdir('terminal')

cli_files = custom_target(
  input: cli_file_sources,
  output: 'cli_files.c',
  command: [embed, '@OUTPUT@', 'cli_files', meson.current_source_dir(), '@INPUT@'],
)

# All but main is a library, so that unit tests can link it.
cli_library_dependencies = [base, runner, server, curl, glib, sodium, threads]
cli = declare_dependency(
  link_with: static_library(
    'cli',
    cli_library_sources,
    cli_files,
    dependencies: cli_library_dependencies,
  ),
  dependencies: cli_library_dependencies,
)

cli_sources = files('main.c')
cli_dependencies = [cli]

cli_library_sources += files(
  'allocator.c',
  'backup.c',
  'config.c',
  'fleet.c',
  'serve.c',
  'user.c',
  'worker.c',
)

server_sources += files(
  'log.c',
  'metrics.c',
)

model_sources = files(
  'estimate.c',
  'forecast.c',
  'growth.c',
  'h100.c',
  'hints.c',
  'launch.c',
  'memory_remedies.c',
  'projection.c',
  'remedies.c',
  'scaling.c',
  'thread_remedies.c',
  'trend.c',
)

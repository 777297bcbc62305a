model_sources = files(
  'estimate.c',
  'forecast.c',
  'growth.c',
  'h100.c',
  'hints.c',
  'launch.c',
  'projection.c',
  'remedies.c',
  'trend.c',
)

server_sources += files(
  'agent.c',
  'broker.c',
  'dispatcher.c',
  'flights.c',
  'jetstream.c',
  'pool.c',
  'registry.c',
  'report.c',
)

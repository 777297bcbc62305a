server_sources += files(
  'agent.c',
  'broker.c',
  'dispatcher.c',
  'jetstream.c',
  'pending.c',
)

server_sources += files(
  'agent.c',
  'answer.c',
  'broker.c',
  'dispatcher.c',
  'jetstream.c',
  'pending.c',
)

server_sources += files(
  'activity.c',
  'preparations.c',
  'queue.c',
  'registry.c',
  'schedule.c',
  'task.c',
)

server_sources += files('activity.c', 'chores.c', 'queue.c', 'schedule.c')

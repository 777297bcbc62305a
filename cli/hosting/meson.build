cli_library_sources += files('backup.c', 'config.c', 'fleet.c', 'serve.c', 'user.c', 'worker.c')

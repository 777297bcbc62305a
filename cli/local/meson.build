cli_library_sources += files('check.c', 'doctor.c', 'local.c', 'test.c', 'watch.c')

cli_library_sources += files('check.c', 'doctor.c', 'gradescope.c', 'local.c', 'test.c')

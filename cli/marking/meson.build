cli_library_sources += files('batch.c', 'grade.c', 'handed_in.c')

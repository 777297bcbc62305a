cli_library_sources += files('batch.c', 'grade.c', 'gradescope.c', 'handed_in.c')

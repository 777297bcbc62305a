cli_library_sources += files('invocation.c', 'output.c')

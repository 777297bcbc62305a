cli_library_sources += files('command.c')
cli_file_sources += files()

cli_library_sources += files('command.c', 'module.c', 'python.c')
cli_file_sources += files('bridge.c', 'module.py')

cli_library_sources += files('catalogue.c', 'complete.c', 'help.c', 'manual.c')
cli_file_sources += files('judge.1.in', 'judge.bash', 'judge.zsh')

cli_library_sources += files('command.c', 'problem_file.c', 'reference_file.c', 'sketch.c', 'template.c')
cli_file_sources += files('problem.yaml.in', 'reference.cu.in')

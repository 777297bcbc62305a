cli_library_sources += files(
  'annotate.c',
  'check_report.c',
  'interrupt.c',
  'prompt.c',
  'report.c',
  'table.c',
  'terminal.c',
)

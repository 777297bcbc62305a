cli_library_sources += files(
  'chart.c',
  'command.c',
  'entrants.c',
  'files.c',
  'name.c',
  'plan.c',
  'plot.c',
  'scale.c',
  'summary.c',
  'summary_json.c',
  'sweep.c',
  'table.c',
  'table_csv.c',
)
cli_file_sources += files('plot.svg')

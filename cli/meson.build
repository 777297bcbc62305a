cli_file_sources = files(
  'bench/plot.svg',
  'export/bridge.c',
  'export/module.py',
  'help/judge.1.in',
  'help/judge.bash',
  'help/judge.zsh',
)

cli_library_sources = files(
  'annotate.c',
  'backup.c',
  'bench/chart.c',
  'bench/command.c',
  'bench/entrants.c',
  'bench/files.c',
  'bench/name.c',
  'bench/plan.c',
  'bench/plot.c',
  'bench/scale.c',
  'bench/summary.c',
  'bench/sweep.c',
  'bench/table.c',
  'bench/table_csv.c',
  'browse.c',
  'catalogue.c',
  'check.c',
  'check_report.c',
  'client.c',
  'config.c',
  'doctor.c',
  'export/command.c',
  'export/module.c',
  'export/python.c',
  'fleet.c',
  'follow.c',
  'help/complete.c',
  'help/help.c',
  'help/manual.c',
  'history.c',
  'interrupt.c',
  'invocation.c',
  'local.c',
  'login.c',
  'output.c',
  'profile.c',
  'prompt.c',
  'push.c',
  'rejudge.c',
  'report.c',
  'serve.c',
  'statement.c',
  'submit.c',
  'terminal.c',
  'test.c',
  'user.c',
  'watch.c',
  'worker.c',
)
subdir('marking')
subdir('scaffold')

cli_files = custom_target(
  input: cli_file_sources,
  output: 'cli_files.c',
  command: [embed, '@OUTPUT@', 'cli_files', meson.current_source_dir(), '@INPUT@'],
)

# All but main is a library, so that unit tests can link it.
cli_library_dependencies = [base, runner, server, curl, sodium, threads]
cli = declare_dependency(
  link_with: static_library(
    'cli',
    cli_library_sources,
    cli_files,
    dependencies: cli_library_dependencies,
  ),
  dependencies: cli_library_dependencies,
)

cli_sources = files('main.c')
cli_dependencies = [cli]

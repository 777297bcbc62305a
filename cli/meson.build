cli_sources = files(
  'doctor.c',
  'invocation.c',
  'local.c',
  'main.c',
  'report.c',
  'terminal.c',
  'test.c',
)

cli_dependencies = [base, runner, server, curl, threads, yaml]

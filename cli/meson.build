cli_sources = files(
  'annotate.c',
  'batch.c',
  'browse.c',
  'client.c',
  'config.c',
  'csv.c',
  'doctor.c',
  'grade.c',
  'invocation.c',
  'local.c',
  'login.c',
  'main.c',
  'profile.c',
  'report.c',
  'serve.c',
  'submit.c',
  'terminal.c',
  'test.c',
  'user.c',
)

cli_dependencies = [base, runner, server, curl, threads]

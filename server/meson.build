gnutls = dependency('gnutls')
md4c_html = dependency('md4c-html')

subdir('store/migrations')
migrations = custom_target(
  'migrations',
  input: migration_sources,
  output: 'migration_files.c',
  command: [
    embed,
    '@OUTPUT@',
    'migration_files',
    meson.current_source_dir() / 'store/migrations',
    '@INPUT@',
  ],
)

server_sources = files(
  'activity.c',
  'chores.c',
  'display.c',
  'display_code.c',
  'http/api.c',
  'http/form.c',
  'http/http.c',
  'http/listener.c',
  'http/markdown.c',
  'http/page.c',
  'http/pictures.c',
  'http/problem_pages.c',
  'http/problems_page.c',
  'http/request.c',
  'http/resources.c',
  'http/routes.c',
  'http/session.c',
  'http/submission_page.c',
  'http/template.c',
  'http/tls.c',
  'log.c',
  'queue.c',
  'schedule.c',
  'server.c',
  'store/accounts.c',
  'store/backup.c',
  'store/devices.c',
  'store/leaderboard.c',
  'store/migrate.c',
  'store/pars.c',
  'store/rejudges.c',
  'store/revisions.c',
  'store/sql.c',
  'store/store.c',
  'store/submissions.c',
)
subdir('accounts')
subdir('courses')
subdir('fleet')
subdir('operating')
subdir('problems')
subdir('rejudging')
subdir('standings')

server_dependencies = [base, runner, gnutls, md4c_html, microhttpd, nats, sodium, sqlite, threads]

server = declare_dependency(
  link_with: static_library(
    'server',
    server_sources,
    migrations,
    web,
    dependencies: server_dependencies,
  ),
  dependencies: server_dependencies,
)

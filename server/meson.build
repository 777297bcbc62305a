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

server_sources = files('router.c', 'server.c')
subdir('accounts')
subdir('courses')
subdir('display')
subdir('http')
subdir('nats')
subdir('operating')
subdir('problems')
subdir('queue')
subdir('rejudging')
subdir('solving')
subdir('standings')
subdir('store')
subdir('telemetry')

server_dependencies = [
  base, runner, glib, gnutls, md4c_html, microhttpd, nats, sodium, sqlite, threads,
]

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

web_sources = files(
  'layout.html',
  'pages/error.html',
  'pages/problem.html',
  'pages/problems.html',
  'pages/submission.html',
  'parts/problem-heading.html',
  'parts/report.html',
  'static/icon.svg',
  'static/standings.css',
  'static/style.css',
)
subdir('pages/accounts')
subdir('pages/standings')

web = custom_target(
  'web',
  input: web_sources,
  output: 'web_files.c',
  command: [embed, '@OUTPUT@', 'web_files', meson.current_source_dir(), '@INPUT@'],
)

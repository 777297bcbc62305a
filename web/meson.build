web = custom_target(
  'web',
  input: files(
    'layout.html',
    'pages/error.html',
    'pages/leaderboard.html',
    'pages/problem.html',
    'pages/problems.html',
    'pages/sign-in.html',
    'pages/submission.html',
    'parts/problem-heading.html',
    'parts/report.html',
    'static/icon.svg',
    'static/style.css',
  ),
  output: 'web_files.c',
  command: [embed, '@OUTPUT@', 'web_files', meson.current_source_dir(), '@INPUT@'],
)

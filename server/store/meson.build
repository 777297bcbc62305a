server_sources += files(
  'accounts.c',
  'backup.c',
  'devices.c',
  'leaderboard.c',
  'migrate.c',
  'pars.c',
  'rejudges.c',
  'revisions.c',
  'scores.c',
  'sql.c',
  'store.c',
  'submissions.c',
)

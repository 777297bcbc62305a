cli_library_sources += files(
  'browse.c',
  'client.c',
  'follow.c',
  'history.c',
  'leaderboard.c',
  'login.c',
  'push.c',
  'rejudge.c',
  'saved_login.c',
  'submit.c',
)

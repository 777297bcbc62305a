server_sources += files('leaderboard_page.c', 'routes.c')

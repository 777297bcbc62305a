web_sources += files('leaderboard.html')

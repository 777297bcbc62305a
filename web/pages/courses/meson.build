web_sources += files()

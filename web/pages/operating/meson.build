web_sources += files('status.html', '../../static/operating.css')

web_sources = files(
  'layout.html',
  'openapi.json',
  'pages/error.html',
  'pages/problem.html',
  'pages/problems.html',
  'pages/submission.html',
  'parts/assembly.html',
  'parts/code.html',
  'parts/editor-assets.html',
  'parts/failure.html',
  'parts/kernels.html',
  'parts/problem-heading.html',
  'parts/report.html',
  'parts/roofline.html',
  'parts/speed.html',
  'static/draft.js',
  'static/editor.css',
  'static/editor.js',
  'static/follow.js',
  'static/icon.svg',
  'static/managing.css',
  'static/problem.js',
  'static/problems.js',
  'static/reload.js',
  'static/report.css',
  'static/submission.js',
  'static/standings.css',
  'static/style.css',
)
subdir('pages/accounts')
subdir('pages/courses')
subdir('pages/operating')
subdir('pages/managing')
subdir('pages/standings')

own_files = custom_target(
  'web',
  input: web_sources,
  output: 'web_files.c',
  command: [embed, '@OUTPUT@', 'web_files', meson.current_source_dir(), '@INPUT@'],
)

# Built in, so that the pages ask nothing of any other host.
package_paths = [
  'codemirror/addon/comment/comment.js',
  'codemirror/addon/edit/closebrackets.js',
  'codemirror/addon/edit/matchbrackets.js',
  'codemirror/lib/codemirror.css',
  'codemirror/lib/codemirror.js',
  'codemirror/mode/clike/clike.js',
  'katex/katex.min.css',
  'katex/katex.min.js',
]
foreach font : [
  'AMS-Regular', 'Caligraphic-Bold', 'Caligraphic-Regular', 'Fraktur-Bold', 'Fraktur-Regular',
  'Main-Bold', 'Main-BoldItalic', 'Main-Italic', 'Main-Regular', 'Math-BoldItalic', 'Math-Italic',
  'SansSerif-Bold', 'SansSerif-Italic', 'SansSerif-Regular', 'Script-Regular', 'Size1-Regular',
  'Size2-Regular', 'Size3-Regular', 'Size4-Regular', 'Typewriter-Regular',
]
  package_paths += 'katex/fonts/KaTeX_@0@.woff2'.format(font)
endforeach

package_sources = []
foreach path : package_paths
  package_sources += files(get_option('javascript_dir') / path)
endforeach

package_files = custom_target(
  'packages',
  input: package_sources,
  output: 'package_files.c',
  command: [embed, '@OUTPUT@', 'package_files', get_option('javascript_dir'), '@INPUT@'],
)

web = [own_files, package_files]

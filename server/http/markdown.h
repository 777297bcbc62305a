/* Problem statements, from Markdown to HTML that is safe to put in a page. */
#pragma once

/* Raw HTML stays text, and a link loses its address unless that is relative, http, https or mailto.
 * Maths comes in <x-equation> elements. The result is the caller's to free. */
char *markdown_to_html(const char *markdown);

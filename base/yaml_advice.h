/* libyaml says which of its rules was broken. This says what the author probably did, on which
 * line, and how to mend it. For yaml_tree.c alone. */
#pragma once

#include "base/error.h"

#include <yaml.h>

/* Always false. The error starts with "FILE_NAME:LINE: ". */
bool yaml_advise(const yaml_parser_t *parser, const char *text, const char *file_name,
                 struct error *err);

/* Valid YAML that does not mean what was typed: the advice for a scalar, or NULL if it is sound. */
const char *yaml_advise_on_scalar(const yaml_event_t *scalar);

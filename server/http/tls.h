/* The certificate and the key for serving HTTPS. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* For GnuTLS, which by itself still speaks TLS 1.0 and 1.1. */
#define TLS_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2:-RSA:%SERVER_PRECEDENCE"

/* Both are PEM. They are empty for plain HTTP. */
struct tls {
    struct text certificate;
    struct text key;
};

/* Both paths are NULL for plain HTTP. A pair that cannot serve is an ERROR_INPUT that says why; a
 * certificate that is out of date is only logged. */
bool tls_load(const char *certificate_path, const char *key_path, struct tls *out,
              struct error *err);
void tls_free(struct tls *tls);

static inline bool tls_is_on(const struct tls *tls)
{
    return tls->key.length > 0;
}

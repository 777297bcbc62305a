/* The certificate and the key for serving HTTPS. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Both are PEM. They are empty for plain HTTP. */
struct tls {
    struct text certificate;
    struct text key;
};

/* Both paths are NULL for plain HTTP. */
bool tls_load(const char *certificate_path, const char *key_path, struct tls *out,
              struct error *err);
void tls_free(struct tls *tls);

static inline bool tls_is_on(const struct tls *tls)
{
    return tls->key.length > 0;
}

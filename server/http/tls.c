#include "server/http/tls.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/zone_time.h"
#include "server/telemetry/log.h"

#include <gnutls/gnutls.h>
#include <gnutls/x509.h>
#include <string.h>
#include <time.h>

static gnutls_datum_t as_datum(const struct text *pem)
{
    return (gnutls_datum_t){(unsigned char *)text_string(pem), (unsigned)pem->length};
}

static bool check_certificate(const char *path, const struct text *pem, struct error *err)
{
    gnutls_datum_t datum = as_datum(pem);
    gnutls_x509_crt_t certificate;

    if (gnutls_x509_crt_init(&certificate) < 0)
        return fail_system(err, "cannot start GnuTLS");

    int status = gnutls_x509_crt_import(certificate, &datum, GNUTLS_X509_FMT_PEM);
    time_t expiry = status < 0 ? 0 : gnutls_x509_crt_get_expiration_time(certificate);
    gnutls_x509_crt_deinit(certificate);

    if (status < 0)
        return fail_input(err,
                          "--tls-cert: %s is not a PEM certificate, which starts with "
                          "\"-----BEGIN CERTIFICATE-----\"",
                          path);
    if (expiry < time(NULL))
        log_message(LEVEL_WARNING, "certificate_expired", "%s ran out at %s", path,
                    time_stamp(expiry).text);
    return true;
}

/* Loads the pair as libmicrohttpd will, which would not say what was wrong with it. */
static bool check_key(const char *path, const char *certificate_path, const struct tls *tls,
                      struct error *err)
{
    gnutls_datum_t certificate = as_datum(&tls->certificate);
    gnutls_datum_t key = as_datum(&tls->key);
    gnutls_certificate_credentials_t pair;

    if (gnutls_certificate_allocate_credentials(&pair) < 0)
        return fail_system(err, "cannot start GnuTLS");

    int status = gnutls_certificate_set_x509_key_mem(pair, &certificate, &key, GNUTLS_X509_FMT_PEM);
    gnutls_certificate_free_credentials(pair);

    if (status >= 0)
        return true;
    if (status == GNUTLS_E_CERTIFICATE_KEY_MISMATCH)
        return fail_input(err,
                          "--tls-key: %s is not the key of the first certificate in %s, which "
                          "must be the server's own",
                          path, certificate_path);
    if (strstr(text_string(&tls->key), "ENCRYPTED"))
        return fail_input(err,
                          "--tls-key: %s is encrypted. `openssl pkey -in FILE -out NEW` takes the "
                          "passphrase off",
                          path);
    if (!strstr(text_string(&tls->key), "PRIVATE KEY-----"))
        return fail_input(err, "--tls-key: %s is not a PEM private key", path);
    return fail_input(err, "cannot use %s with %s: %s", path, certificate_path,
                      gnutls_strerror(status));
}

bool tls_load(const char *certificate_path, const char *key_path, struct tls *out,
              struct error *err)
{
    if (!certificate_path != !key_path)
        return fail_input(err, "--tls-cert and --tls-key go together");
    if (!key_path)
        return true;

    return file_read(certificate_path, MIB, &out->certificate, err) &&
           file_read(key_path, MIB, &out->key, err) &&
           check_certificate(certificate_path, &out->certificate, err) &&
           check_key(key_path, certificate_path, out, err);
}

void tls_free(struct tls *tls)
{
    text_free(&tls->certificate);
    text_free(&tls->key);
}

#include "server/http/tls.h"

#include "base/file.h"
#include "base/memory.h"

bool tls_load(const char *certificate_path, const char *key_path, struct tls *out,
              struct error *err)
{
    if (!certificate_path != !key_path)
        return fail_input(err, "--tls-cert and --tls-key go together");
    return !key_path || (file_read(certificate_path, MIB, &out->certificate, err) &&
                         file_read(key_path, MIB, &out->key, err));
}

void tls_free(struct tls *tls)
{
    text_free(&tls->certificate);
    text_free(&tls->key);
}

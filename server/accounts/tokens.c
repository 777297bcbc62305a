#include "server/accounts/tokens.h"

#include "base/memory.h"
#include "server/accounts/authenticate.h"

#include <glib.h>

#define LABEL_LIMIT 100 /* characters */

cJSON *token_to_json(const struct token *token)
{
    cJSON *json = cJSON_CreateObject();

    json_add_number(json, "id", (double)token->id);
    json_add_string(json, "label", token->label);
    json_add_string(json, "created_at", token->created_at);
    json_add_string(json, "last_used_on", token->last_used_on);
    return json;
}

bool tokens_check_label(const char *label, struct error *err)
{
    for (size_t count = 0; *label; count++, label = g_utf8_next_char(label)) {
        if (g_unichar_iscntrl(g_utf8_get_char(label)))
            return fail_input(err, "a token's label must be one line, with no control characters");
        if (count == LABEL_LIMIT)
            return fail_input(err, "a token's label may have at most %d characters", LABEL_LIMIT);
    }
    return true;
}

bool tokens_revoke_named(struct request *request, struct token **out, struct error *err)
{
    bool is_current = string_equal(request->parameter, "current");
    int64_t id = request->token_id;

    if (is_current && !id)
        return fail_input(err, "this request used no API token, so there is no current one");

    *out = NULL;
    if ((is_current || string_to_integer(request->parameter, 1, INT64_MAX, &id)) &&
        !token_revoke(request->site->store, &request->user, id, out, err))
        return false;

    return *out || fail_request(request, MHD_HTTP_NOT_FOUND, err,
                                "you have no such API token; it may be revoked already");
}

bool api_tokens(struct request *request, struct error *err)
{

    AUTO_FREE struct token *tokens = NULL;
    size_t count;

    if (!token_list(request->site->store, &request->user, &tokens, &count, err))
        return false;

    cJSON *list = cJSON_CreateArray();

    for (size_t i = 0; i < count; i++) {
        cJSON *json = token_to_json(&tokens[i]);

        cJSON_AddBoolToObject(json, "current", tokens[i].id == request->token_id);
        cJSON_AddItemToArray(list, json);
    }
    return respond_json(request, list);
}

static bool check_members(const cJSON *body, struct error *err)
{
    static const char *const keys[] = {"name", "password", "label"};

    if (!cJSON_IsObject(body))
        return fail_input(err, "the body must be a JSON object");

    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const cJSON *member = json_member(body, keys[i]);

        if (member && !cJSON_IsNull(member) && !cJSON_IsString(member))
            return fail_input(err, "\"%s\" must be a string", keys[i]);
    }
    return true;
}

static bool find_owner(struct request *request, const cJSON *body, struct user *out,
                       struct error *err)
{
    const char *name = json_string(body, "name", NULL);
    const char *password = json_string(body, "password", NULL);

    if (name && password)
        return authenticate_sign_in(request, name, password, out, err);
    if (name || password)
        return fail_input(err, "\"name\" and \"password\" go together, and \"%s\" is missing",
                          name ? "password" : "name");

    *out = request->user;
    return out->id || fail_request(request, MHD_HTTP_UNAUTHORIZED, err,
                                   "this needs \"name\" and \"password\", or an API token");
}

bool api_create_token(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *body = NULL;
    AUTO_FREE struct token *token = NULL;
    struct secret secret;
    struct user owner;

    if (!json_parse(text_string(&request->body), request->body.length, &body, err) ||
        !check_members(body, err))
        return false;

    const char *label = json_string(body, "label", "");
    if (!tokens_check_label(label, err) || !find_owner(request, body, &owner, err) ||
        !token_create(request->site->store, &owner, label, &token, &secret, err))
        return false;

    cJSON *json = token_to_json(token);
    json_add_string(json, "token", secret.text);
    json_add_string(json, "user", owner.name);
    request->response.status = MHD_HTTP_CREATED;
    return respond_json(request, json);
}

bool api_revoke_token(struct request *request, struct error *err)
{
    AUTO_FREE struct token *token = NULL;

    return tokens_revoke_named(request, &token, err) && respond_json(request, token_to_json(token));
}

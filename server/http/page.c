#include "server/http/page.h"

#include "base/memory.h"
#include "server/display/display.h"
#include "server/http/session.h"
#include "server/http/template.h"

#include <ctype.h>

static const struct {
    const char *extension;
    const char *content_type;
} static_types[] = {
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
    {".woff2", "font/woff2"},
};

/* Errors are written to follow "judge: ". */
static char *as_sentence(const char *message)
{
    bool has_stop = string_ends_with(message, ".") || string_ends_with(message, "?");
    char *sentence = xformat("%s%s", message, has_stop ? "" : ".");

    sentence[0] = (char)toupper((unsigned char)sentence[0]);
    return sentence;
}

cJSON *page_view(const struct request *request, const char *title)
{
    const struct device *device = queue_device(request->site->queue);
    cJSON *view = cJSON_CreateObject();

    json_add_string(view, "page_title", title);
    json_add_string(view, "path", request->route && !request->error ? request->path : "/");
    json_add_string(view, "viewer", request->user.name);
    cJSON_AddBoolToObject(view, "viewer_is_admin", request->user.role == ROLE_ADMIN);
    session_describe(request, view);
    if (request->error)
        display_add(view, "error", as_sentence(request->error));

    cJSON *server = cJSON_AddObjectToObject(view, "server");
    json_add_string(server, "version", JUDGE_VERSION);
    json_add_string(server, "device", device->name);
    json_add_string(server, "model", EMULATOR_MODEL);
    cJSON_AddBoolToObject(server, "emulated", device->kind == DEVICE_CPU);
    return view;
}

bool page_respond(struct request *request, const char *name, cJSON *view, struct error *err)
{
    AUTO_FREE char *file = xformat("pages/%s.html", name);
    AUTO_TEXT struct text content = {0};
    AUTO_TEXT struct text page = {0};

    if (!template_render(web_files, file, view, &content, err))
        return false;

    cJSON_AddRawToObject(view, "content", text_string(&content));
    return template_render(web_files, "layout.html", view, &page, err) &&
           respond(request, "text/html; charset=utf-8", page.data, page.length);
}

bool page_error(struct request *request, struct error *err)
{
    unsigned status = request->response.status;
    AUTO_JSON cJSON *view = page_view(request, MHD_get_reason_phrase_for(status));

    json_add_number(view, "status", status);
    return page_respond(request, "error", view, err);
}

/* One of ours, or a package's by the last part of its path. */
static const struct embedded_file *find_static_file(const char *name)
{
    AUTO_FREE char *own = xformat("static/%s", name);
    AUTO_FREE char *ending = xformat("/%s", name);

    for (const struct embedded_file *file = package_files; file->name; file++) {
        if (string_ends_with(file->name, ending))
            return file;
    }
    return embedded_find(web_files, own);
}

bool page_static_file(struct request *request, struct error *err)
{
    const char *name = request->parameter;
    const struct embedded_file *file = find_static_file(name);

    for (size_t i = 0; file && i < COUNT_OF(static_types); i++) {
        if (string_ends_with(name, static_types[i].extension)) {
            request->response.cache_control = "max-age=600";
            return respond(request, static_types[i].content_type, file->data, file->size);
        }
    }
    return fail_request(request, MHD_HTTP_NOT_FOUND, err, "there is no such file");
}

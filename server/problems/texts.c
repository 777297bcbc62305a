#include "server/problems/texts.h"

#include "base/json_map.h"
#include "base/memory.h"
#include "base/text.h"
#include "runner/core/source.h"

#include <string.h>

#define ID_LIMIT 64
#define SAMPLE_LIMIT 64

static void map_sample(struct mapper *json, void *record)
{
    struct sample_text *sample = record;

    map_string(json, "name", &sample->name, MAP_OPTIONAL);
    map_string(json, "source", &sample->source, MAP_OPTIONAL);
}

static void map_texts(struct mapper *json, void *record)
{
    struct problem_texts *texts = record;

    map_string(json, "id", &texts->id, MAP_ALWAYS);
    map_string(json, "yaml", &texts->yaml, MAP_OPTIONAL);
    map_string(json, "reference", &texts->reference, MAP_OPTIONAL);
    if (map_is_present(json, "par", &texts->has_par) || json->mode == MAPPER_FREES)
        map_string(json, "par", &texts->par, MAP_OPTIONAL);
    MAP_LIST(json, "samples", texts->samples, texts->sample_count, map_sample);
}

void texts_from_json(const cJSON *json, struct problem_texts *out)
{
    const cJSON *samples = json_member(json, "samples");

    map_read(map_texts, json, out);
    out->has_malformed_samples = samples && !cJSON_IsNull(samples) && !cJSON_IsArray(samples);
}

cJSON *texts_to_json(const struct problem_texts *texts)
{
    return map_write(map_texts, texts);
}

void texts_free(struct problem_texts *texts)
{
    map_free(map_texts, texts);
}

static bool check_id(const char *id, struct error *err)
{
    size_t length = strspn(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");

    return (length > 0 && length <= ID_LIMIT && !id[length]) ||
           fail_input(err, "the problem's id must be 1 to %d letters, digits, - and _", ID_LIMIT);
}

static bool decode(const char *name, char **source, struct error *err)
{
    AUTO_FREE char *sent = *source;

    *source = NULL;
    if (!sent)
        return fail_input(err, "\"%s\" must be a string", name);
    return source_decode(sent, strlen(sent), source, err) || fail_within(err, "the %s", name);
}

/* What is wrong with a sample's text is for the problem's check to say. */
static bool check_samples(struct problem_texts *texts, struct error *err)
{
    if (texts->has_malformed_samples || texts->sample_count > SAMPLE_LIMIT)
        return fail_input(err, "\"samples\" must be an array of at most %d", SAMPLE_LIMIT);

    for (size_t i = 0; i < texts->sample_count; i++) {
        struct sample_text *sample = &texts->samples[i];

        if (!sample->name || !sample->source || strlen(sample->source) > SOURCE_LIMIT)
            return fail_input(err, "each sample needs a \"name\", and a \"source\" of at most %s",
                              bytes_label(SOURCE_LIMIT).text);

        AUTO_FREE char *path = sample->name;
        sample->name = source_display_name(path);
    }
    return true;
}

bool texts_check(struct problem_texts *texts, struct error *err)
{
    if (!check_id(texts->id, err))
        return false;
    if (!texts->yaml || strlen(texts->yaml) > SOURCE_LIMIT)
        return fail_input(err, "\"yaml\" must be the problem's YAML, of at most %s",
                          bytes_label(SOURCE_LIMIT).text);

    return decode("reference", &texts->reference, err) &&
           (!texts->has_par || decode("par", &texts->par, err)) && check_samples(texts, err);
}

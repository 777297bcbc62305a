#include "tests/differential/agreement.h"

#include "tests/differential/operands.h"
#include "tests/differential/question.h"

#include <math.h>

struct number {
    double value;
    double last_place;
};

static uint64_t magnitude_of(const struct format *format, uint64_t bits)
{
    return bits & format_mask(format) >> 1;
}

static uint64_t infinity_of(const struct format *format)
{
    return magnitude_of(format, UINT64_MAX << format->fraction_bits);
}

static bool is_nan(const struct format *format, uint64_t bits)
{
    return format->fraction_bits && magnitude_of(format, bits) > infinity_of(format);
}

/* An infinity reads as the number after the largest. */
static struct number decode(const struct format *format, uint64_t bits)
{
    int bias = (int)(infinity_of(format) >> format->fraction_bits) / 2;
    int exponent = (int)(magnitude_of(format, bits) >> format->fraction_bits);
    uint64_t leading_one = 1ULL << format->fraction_bits;
    uint64_t significand = (bits & (leading_one - 1)) | (exponent ? leading_one : 0);
    double last_place = ldexp(1, (exponent ? exponent : 1) - bias - (int)format->fraction_bits);
    double value = (double)significand * last_place;

    return (struct number){bits >> (format->bits - 1) & 1 ? -value : value, last_place};
}

/* The emulator rounds the true value, so half a last place is added to a bound on the error. */
static bool elements_are_close(const struct variant *variant, uint64_t emulated, uint64_t measured)
{
    const struct format *format = variant->values[0].format;
    const struct rule *rule = &variant->rule;

    if (emulated == measured)
        return true;
    if (is_nan(format, emulated) || is_nan(format, measured))
        return is_nan(format, emulated) && is_nan(format, measured);

    struct number ours = decode(format, emulated);
    double distance = fabs(ours.value - decode(format, measured).value);
    double bound = fmax(rule->absolute, rule->relative * fabs(ours.value));
    return isfinite(distance) &&
           (distance <= rule->ulps * ours.last_place || distance <= bound + ours.last_place / 2);
}

static uint64_t without_payloads(const struct variant *variant, uint64_t bits)
{
    const struct format *format = variant->values[0].format;

    if (variant->rule.any_nan && is_nan(format, bits))
        bits |= format_mask(format);
    if (variant->rule.any_nan && format->is_pair && is_nan(format, bits >> 16))
        bits |= format_mask(format) << 16;
    return bits;
}

bool results_agree(const struct variant *variant, uint64_t emulated, uint64_t measured)
{
    if (!rule_is_approximate(&variant->rule))
        return without_payloads(variant, emulated) == without_payloads(variant, measured);
    if (!variant->values[0].format->is_pair)
        return elements_are_close(variant, emulated, measured);
    return elements_are_close(variant, emulated & 0xffff, measured & 0xffff) &&
           elements_are_close(variant, emulated >> 16, measured >> 16);
}

uint64_t results_digest(const struct variant *variant, const unsigned char *results, size_t bytes)
{
    const struct format *format = variant->values[0].format;
    uint64_t digest = 0;

    for (size_t i = 0; i < bytes / format_bytes(format); i++)
        digest = scramble(digest + without_payloads(variant, register_at(results, format, i)) + 1);
    return digest;
}

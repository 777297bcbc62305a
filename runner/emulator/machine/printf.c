/* Device printf and assert. The format is the submission's, so the C library only ever sees a
 * conversion that was rebuilt here from parts that are known to be safe. */
#include "runner/emulator/operations/memory.h"

#include "base/text.h"
#include "runner/emulator/machine/machine.h"

#include <stdlib.h>

#define STRING_LIMIT 65536
#define WIDTH_LIMIT 1024
#define QUOTE_LIMIT 300

#define STEPS_PER_CALL 300
#define STEPS_PER_CONVERSION 300
#define STEPS_PER_CHARACTER 12

struct printer {
    struct warp *warp;
    const struct instruction *call;
    unsigned lane;
    uint64_t next_argument;
    uint32_t argument_count;
    struct text out;
};

struct conversion {
    char flags[8];
    int width;
    int precision;  /* negative if there is none */
    enum type type; /* of an integer, as if it were unsigned */
    char letter;
};

static bool read_string(struct printer *printer, uint64_t address, size_t limit, struct text *text)
{
    for (; text->length < limit; address++) {
        const unsigned char *byte = memory_resolve(printer->warp, printer->call, printer->lane,
                                                   address, (struct access){SPACE_GENERIC, 1});

        if (!byte)
            return false;
        if (*byte == '\0')
            break;

        text_add_char(text, (char)*byte);
        printer->warp->block->steps += STEPS_PER_CHARACTER;
    }
    return true;
}

static bool read_argument(struct printer *printer, uint32_t size, uint64_t *value)
{
    uint64_t address = (printer->next_argument + size - 1) / size * size;
    const unsigned char *bytes = memory_resolve(printer->warp, printer->call, printer->lane,
                                                address, (struct access){SPACE_GENERIC, size});

    if (!bytes)
        return false;

    *value = 0;
    memcpy(value, bytes, size);
    printer->next_argument = address + size;
    printer->argument_count++;
    return true;
}

/* amount = "*" | digits */
static bool read_amount(struct printer *printer, const char **at, int *amount)
{
    int64_t value = 0;
    uint64_t argument;

    if (**at == '*') {
        (*at)++;
        if (!read_argument(printer, 4, &argument))
            return false;
        value = (int32_t)argument;
    } else {
        for (; **at >= '0' && **at <= '9'; (*at)++)
            value = value > WIDTH_LIMIT ? value : value * 10 + (**at - '0');
    }

    *amount = value > WIDTH_LIMIT ? WIDTH_LIMIT : value < -WIDTH_LIMIT ? -WIDTH_LIMIT : (int)value;
    return true;
}

/* conversion = { flag } [ amount ] [ "." amount ] { size } letter */
static bool read_conversion(struct printer *printer, const char **at, struct conversion *conversion)
{
    *conversion = (struct conversion){.precision = -1, .type = TYPE_U32};

    for (; **at && strchr("-+ #0", **at); (*at)++) {
        if (!strchr(conversion->flags, **at))
            conversion->flags[strlen(conversion->flags)] = **at;
    }

    if (!read_amount(printer, at, &conversion->width))
        return false;
    if (**at == '.') {
        (*at)++;
        if (!read_amount(printer, at, &conversion->precision))
            return false;
    }

    for (; **at && strchr("hlzjt", **at); (*at)++) {
        if (**at != 'h')
            conversion->type = TYPE_U64;
        else
            conversion->type = conversion->type == TYPE_U16 ? TYPE_U8 : TYPE_U16;
    }

    conversion->letter = **at;
    *at += **at != '\0';
    return true;
}

static bool print_string(struct printer *printer, const struct conversion *conversion,
                         uint64_t address)
{
    AUTO_TEXT struct text string = {0};
    int width = strchr(conversion->flags, '-') ? -abs(conversion->width) : conversion->width;
    size_t limit = conversion->precision < 0 ? STRING_LIMIT : conversion->precision;

    if (conversion->letter == 'c')
        text_add_char(&string, (char)address);
    else if (conversion->letter == 'p')
        text_format(&string, "0x%llx", (unsigned long long)address);
    else if (address == 0)
        text_add(&string, "(null)");
    else if (!read_string(printer, address, limit, &string))
        return false;

    text_format(&printer->out, "%*s", width, text_string(&string));
    return true;
}

static bool print_conversion(struct printer *printer, const struct conversion *conversion)
{
    char letter = conversion->letter;
    bool is_integer = strchr("diouxX", letter);
    bool is_narrow = letter == 'c' || (is_integer && conversion->type != TYPE_U64);
    char format[24];
    uint64_t value;

    printer->warp->block->steps += STEPS_PER_CONVERSION;
    if (!read_argument(printer, is_narrow ? 4 : 8, &value))
        return false;
    if (strchr("csp", letter))
        return print_string(printer, conversion, value);

    snprintf(format, sizeof format, "%%%s*.*%s%c", conversion->flags, is_integer ? "ll" : "",
             letter);
    if (!is_integer) {
        text_format(&printer->out, format, conversion->width, conversion->precision,
                    double_from_bits(value));
        return true;
    }

    bool is_signed = letter == 'd' || letter == 'i';
    value = type_extend(conversion->type + (is_signed ? TYPE_S8 - TYPE_U8 : 0), value);
    text_format(&printer->out, format, conversion->width, conversion->precision,
                (unsigned long long)value);
    return true;
}

static bool print_format(struct printer *printer, const char *at)
{
    while (*at && printer->out.length < STRING_LIMIT) {
        const char *start = at;
        struct conversion conversion;

        if (*at++ != '%') {
            text_add_char(&printer->out, *start);
            continue;
        }
        if (!read_conversion(printer, &at, &conversion))
            return false;

        if (conversion.letter == '%')
            text_add_char(&printer->out, '%');
        else if (!conversion.letter || !strchr("diouxXeEfFgGaAcsp", conversion.letter))
            text_add_bytes(&printer->out, start, at - start);
        else if (!print_conversion(printer, &conversion))
            return false;
    }
    return true;
}

bool builtin_printf(struct warp *warp, const struct instruction *call, unsigned lane,
                    const uint64_t *arguments, uint32_t *result)
{
    struct printer printer = {warp, call, lane, .next_argument = arguments[1]};
    AUTO_TEXT struct text format = {0};
    FILE *output = warp->block->launch->output;

    if (block_is_out_of_steps(warp->block))
        return report_time(warp, call, lane);
    if (arguments[0] == 0) {
        *result = UINT32_MAX;
        return true;
    }

    bool printed = read_string(&printer, arguments[0], STRING_LIMIT, &format) &&
                   print_format(&printer, text_string(&format));
    if (printed && output)
        fwrite(text_string(&printer.out), 1, printer.out.length, output);

    warp->block->steps += STEPS_PER_CALL + printer.out.length * STEPS_PER_CHARACTER;
    *result = printer.argument_count;
    text_free(&printer.out);
    return printed;
}

bool builtin_assert(struct warp *warp, const struct instruction *call, unsigned lane,
                    const uint64_t *arguments)
{
    struct printer printer = {warp, call, lane};
    AUTO_TEXT struct text condition = {0};

    if (!read_string(&printer, arguments[0], QUOTE_LIMIT, &condition))
        return false;
    return report(warp, call, lane, FAULT_TRAP, "fails the assertion `%s`.",
                  text_string(&condition));
}

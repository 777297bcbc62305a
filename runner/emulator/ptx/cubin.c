#include "runner/emulator/ptx/cubin.h"

#include <elf.h>
#include <string.h>

/* The section .nv.info is a list of attributes, each a header and perhaps some bytes. */
#define FORMAT_SIZED 4
#define ATTRIBUTE_FRAME_BYTES 0x11
#define ATTRIBUTE_REGISTER_COUNT 0x2f

struct attribute {
    uint8_t format;
    uint8_t kind;
    uint16_t size; /* or the value itself, in another format */
};

struct kernel_count {
    uint32_t symbol;
    uint32_t count;
};

static bool read_at(const struct text *cubin, uint64_t offset, void *out, size_t size)
{
    if (offset > cubin->length || size > cubin->length - offset)
        return false;

    memcpy(out, cubin->data + offset, size);
    return true;
}

static bool read_section(const struct text *cubin, const Elf64_Ehdr *header, uint32_t index,
                         Elf64_Shdr *section)
{
    return index < header->e_shnum &&
           read_at(cubin, header->e_shoff + index * sizeof *section, section, sizeof *section);
}

static bool has_name(const struct text *cubin, const Elf64_Shdr *strings, uint32_t name,
                     const char *wanted)
{
    uint64_t offset = strings->sh_offset + name;
    size_t size = strlen(wanted) + 1;

    return offset <= cubin->length && size <= cubin->length - offset &&
           memcmp(cubin->data + offset, wanted, size) == 0;
}

static bool find_section(const struct text *cubin, const Elf64_Ehdr *header, const char *name,
                         Elf64_Shdr *section)
{
    Elf64_Shdr names;

    if (!read_section(cubin, header, header->e_shstrndx, &names))
        return false;

    for (uint32_t i = 0; read_section(cubin, header, i, section); i++) {
        if (has_name(cubin, &names, section->sh_name, name))
            return true;
    }
    return false;
}

static uint32_t find_count(const struct text *cubin, const char *kernel, uint8_t kind)
{
    Elf64_Ehdr header;
    Elf64_Shdr info;
    Elf64_Shdr symbols;
    Elf64_Shdr strings;
    struct attribute attribute;

    if (!read_at(cubin, 0, &header, sizeof header) ||
        !find_section(cubin, &header, ".nv.info", &info) ||
        !find_section(cubin, &header, ".symtab", &symbols) ||
        !read_section(cubin, &header, symbols.sh_link, &strings))
        return 0;

    for (uint64_t at = 0;
         at < info.sh_size && read_at(cubin, info.sh_offset + at, &attribute, sizeof attribute);
         at += sizeof attribute + (attribute.format == FORMAT_SIZED ? attribute.size : 0)) {
        struct kernel_count found;
        Elf64_Sym symbol;

        if (attribute.kind == kind &&
            read_at(cubin, info.sh_offset + at + sizeof attribute, &found, sizeof found) &&
            read_at(cubin, symbols.sh_offset + found.symbol * sizeof symbol, &symbol,
                    sizeof symbol) &&
            has_name(cubin, &strings, symbol.st_name, kernel))
            return found.count;
    }
    return 0;
}

uint32_t cubin_registers(const struct text *cubin, const char *kernel)
{
    return find_count(cubin, kernel, ATTRIBUTE_REGISTER_COUNT);
}

uint32_t cubin_frame_bytes(const struct text *cubin, const char *kernel)
{
    return find_count(cubin, kernel, ATTRIBUTE_FRAME_BYTES);
}

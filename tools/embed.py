#!/usr/bin/env python3
"""Writes a C table of files (base/embedded.h) so that the one binary carries them.

usage: embed.py OUTPUT.c TABLE_NAME ROOT FILE...
Each file is named by its path below ROOT.
"""

import os
import sys
from pathlib import Path

BYTES_PER_LINE = 32


def array(name: str, data: bytes) -> str:
    data += b"\0"
    lines = (
        ",".join(str(byte) for byte in data[start:start + BYTES_PER_LINE])
        for start in range(0, len(data), BYTES_PER_LINE)
    )
    return f"static const unsigned char {name}[] = {{\n" + ",\n".join(lines) + "};\n"


def main() -> None:
    output, table, root, *paths = sys.argv[1:]
    parts = ['#include "base/embedded.h"\n']
    rows = []

    for index, path in enumerate(paths):
        data = Path(path).read_bytes()
        parts.append(array(f"file_{index}", data))
        name = os.path.relpath(path, root)
        rows.append(f'{{"{name}", (const char *)file_{index}, {len(data)}}},\n')

    parts.append(f"const struct embedded_file {table}[] = {{\n{''.join(rows)}{{0}}}};\n")
    Path(output).write_text("".join(parts))


if __name__ == "__main__":
    main()

"""Prints width_table.h, from the Unicode database that comes with Python."""

import itertools
import unicodedata

# Format characters that terminals draw: the soft hyphen, and signs that stand before a number.
DRAWN = {0xAD, *range(0x600, 0x606), 0x6DD, 0x70F, 0x890, 0x891, 0x8E2, 0x110BD, 0x110CD}
# The vowels and final consonants of a Hangul syllable that is spelt out.
JOINING = {*range(0x1160, 0x1200), *range(0xD7B0, 0xD800)}
# Kept for ideographs and for emoji, so what later versions put there is wide too.
WIDE_BLOCKS = [range(0xF900, 0xFB00), range(0x1FA70, 0x1FB00), range(0x20000, 0x3FFFE)]


def width(code: int) -> int:
    category = unicodedata.category(chr(code))
    if code in JOINING or category in ("Mn", "Me", "Cf") and code not in DRAWN:
        return 0
    if category == "Cn":
        return 2 if any(code in block for block in WIDE_BLOCKS) else 1
    return 2 if unicodedata.east_asian_width(chr(code)) in ("W", "F") else 1


def header() -> str:
    ranges: dict[int, list[str]] = {0: [], 1: [], 2: []}
    for columns, group in itertools.groupby(range(0x110000), width):
        codes = list(group)
        ranges[columns].append(f"{{0x{codes[0]:05x}, 0x{codes[-1]:05x}}},")
    lines = ["/* The first and last of each range of characters that are not one column wide.",
             f" * Made by width_table.py from Unicode {unicodedata.unidata_version}. */",
             "#include <stdint.h>"]
    for name, columns in ("no_columns", 0), ("two_columns", 2):
        rows = ranges[columns]
        lines += ["", f"static const uint32_t {name}[][2] = {{",
                  *("    " + " ".join(rows[at:at + 4]) for at in range(0, len(rows), 4)), "};"]
    return "\n".join(lines)


if __name__ == "__main__":
    print(header())

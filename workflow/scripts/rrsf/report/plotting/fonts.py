"""DejaVu Sans, reduced to the characters that most figures need.

Matplotlib parses a font's tables for each text and each PDF. With 300 glyphs in place of 6,000,
that takes a fifth of the time, and the text looks the same.
"""

from functools import cache
from pathlib import Path
from uuid import uuid4

import matplotlib
from fontTools import subset
from matplotlib.font_manager import FontEntry, fontManager
from platformdirs import user_cache_path

from rrsf._utils.cache import create_cache_directory
from rrsf._utils.digest import hash_file, hash_json
from rrsf._utils.errors import InputError

REDUCED_FAMILY = "rrsf reduced"
CODE_POINTS = [
    *range(0x20, 0x100),  # Latin-1
    *range(0x3B1, 0x3CA),  # Greek in lower case
    *range(0x2010, 0x2027),  # dashes, quotes, daggers and the ellipsis
    *map(ord, "\N{MINUS SIGN}≤≥→∞"),
]
FILES_BY_WEIGHT = {400: "DejaVuSans.ttf", 700: "DejaVuSans-Bold.ttf"}


@cache
def register_reduced_fonts() -> bool:
    """Add `REDUCED_FAMILY` to Matplotlib's fonts. False if the cache directory is not writable."""
    key = hash_json([matplotlib.__version__, hash_file(Path(__file__)).hex()])
    directory = user_cache_path("rrsf") / "fonts" / key
    try:
        for name in FILES_BY_WEIGHT.values():
            if not (directory / name).exists():
                _write_reduced_font(name, create_cache_directory(directory))
    except OSError, InputError:
        return False
    fontManager.ttflist += [
        FontEntry(str(directory / name), name=REDUCED_FAMILY, weight=weight, size="scalable")
        for weight, name in FILES_BY_WEIGHT.items()
    ]
    return True


def _write_reduced_font(name: str, directory: Path) -> None:
    # The `kern` table holds the same kerning as GPOS, and is faster to read.
    options = subset.Options(legacy_kern=True, hinting=False, glyph_names=True, name_legacy=True)
    options.drop_tables += ["FFTM", "GDEF", "GPOS", "GSUB", "MATH"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=CODE_POINTS)
    with subset.load_font(Path(matplotlib.get_data_path(), "fonts", "ttf", name), options) as font:
        subsetter.subset(font)
        font.save(temporary := directory / uuid4().hex)
    temporary.replace(directory / name)

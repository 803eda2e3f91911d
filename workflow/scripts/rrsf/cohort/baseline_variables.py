"""Recognition of baseline clinical variables (available at diagnosis) by column name."""

import re
from collections.abc import Iterable

from rrsf.io.column_names import split_words

# Words that change neither a variable's meaning nor its time of measurement.
_NEUTRAL_WORD = re.compile(
    r"at|of|in|the|diagnosis|diagnoses|diag|dx|initial|baseline|primary|surgery|patient|tumou?r"
    r"|neoplasm|cancer|disease|pathologic(al)?|path|clinical|clin|ajcc|uicc|figo|tnm|who|summary"
    r"|status|score|category|group|class|code|demographic|info|ihc|by|ch1|years?|yrs?|y"
)
# In order of priority for a model that cannot include every variable.
_PATTERNS = {
    "age": r"age( days)?",
    "stage": r"([pc] ?)?(tnm)?stage|(tumou?r|summary|figo|ajcc)stage|dukes( ?stage)?",
    "grade": r"((histologic(al)?|elston|nottingham|fuhrman|nuclear|isup) )*(grade|grading)"
    r"|summarygrade|differentiation|nhg",
    "t_stage": r"([pc] ?)?t( ?stage)?|stage t",
    "n_stage": r"([pc] ?)?n( ?stage)?|stage n",
    "m_stage": r"([pc] ?)?m( ?stage)?|stage m",
    "node": r"(lymph )?(nodes?|nodal)( (positive|involvement))?|ln",
    "size": r"(size|diameter)( [cm]m)?",
    "substage": r"substage",
    "gleason": r"gleason( (grade|sum))?",
    "karnofsky": r"karnofsky( performance)?|kps",
    "ecog": r"ecog( (performance|ps))?|performance",
    "debulking": r"debulking|extent resection",
    "sex": r"sex|gender",
    "er": r"er|o?estrogen receptor",
    "pgr": r"pg? ?r|progesterone receptor",
    "her2": r"her ?2( neu)?",
    "idh": r"idh[12]?( mutation)?",
    "mgmt": r"mgmt( promoter)?( methylation)?",
    "codeletion": r"1p ?19q( codel(etion)?)?",
    "msi": r"msi|microsatellite( instability)?",
    "mmr": r"mmr",
    "p53": r"t?p53( mutation)?",
    "kras": r"kras( mutation)?",
    "braf": r"braf( mutation)?",
    "egfr": r"egfr( mutation)?",
    "hpv": r"hpv",
    "smoking": r"smoking( history)?|smoker|tobacco( use| smoking history)?",
    "alcohol": r"alcohol( use| history)?",
    "menopause": r"menopaus(e|al)",
    "bmi": r"bmi",
    "race": r"race",
    "ethnicity": r"ethnicity",
    "histology": r"histology|histologic(al)? (sub)?type|histotype",
    "location": r"location|laterality|sidedness",
    "lauren": r"lauren( classification| type)?",
    "subtype": r"((molecular|intrinsic) )?subtype",
    "pam50": r"pam ?50( subtype)?",
    "cms": r"cms( subtype)?",
}
_COMPILED_PATTERNS = {name: re.compile(pattern) for name, pattern in _PATTERNS.items()}
_RANKS = {name: rank for rank, name in enumerate(_PATTERNS)}


def get_standard_name(column_name: str) -> str | None:
    """The baseline variable that a column holds, or None if its name has any unknown word."""
    words = [word for word in split_words(column_name).split() if not _NEUTRAL_WORD.fullmatch(word)]
    text = " ".join(words)
    matches = (name for name, pattern in _COMPILED_PATTERNS.items() if pattern.fullmatch(text))
    return next(matches, None)


def sort_by_priority(column_names: Iterable[str]) -> list[str]:
    """Sort established prognostic variables first, and unrecognised ones last in input order."""
    return sorted(
        column_names, key=lambda name: _RANKS.get(get_standard_name(name) or "", len(_RANKS))
    )

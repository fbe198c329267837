"""What people write in a chart's cells."""

import re
from collections.abc import Iterable
from functools import lru_cache

from upcard.errors import InputError, quoted
from upcard.strategy.reading.entries import Findings, Reading
from upcard.strategy.reading.labels import plain

# Besides Upcard's codes, a cell can mean: D or R with no fallback; Y or N; or Ph, Pd, Ps or Pn, which split only
# where doubling after a split is allowed, and otherwise hit, double, stand or follow the total.
_WORDS = {
    "H": "h hit hits draw",
    "S": "s st stand stands stay stick",
    "D": "d db dd dbl double doubles doubledown",
    "P": "p sp spl split splits",
    "R": "r su sr sur surr surrender",
    "Y": "y yes true",
    "N": "n no false",
}
_MEANING_OF = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}
_COMPOUNDS = {code.lower(): code for code in ("Dh", "Ds", "Rh", "Rs", "Rp", "Ph", "Pd", "Ps")}
_COMPOUNDS |= {f"{stem}{last}": f"R{last}" for stem in ("u", "sr", "su", "sur") for last in "hsp"}
_COMPOUNDS |= {"yn": "Pn", "dbh": "Dh", "dbs": "Ds", "sph": "Ph"}
_FILLERS = frozenset(
    [
        "down",
        "else",
        "or",
        "otherwise",
        "if",
        "allowed",
        "possible",
        "permitted",
        "not",
        "then",
        "the",
        "pair",
        "is",
        "offered",
    ]
)
_LEGEND = re.compile(
    r"(?<![\w/])([\w/]{1,4}) ?[=:] ?([a-z][a-z ,/()]{2,60}?)(?=[,;.|]? +[\w/]{1,4} ?[=:]|[;.|]|,* *$)"
)


@lru_cache(maxsize=4096)
def meaning_of(cell: str) -> str | None:
    if len(cell) > 80:
        return None
    if plain(cell) in _COMPOUNDS:
        return _COMPOUNDS[plain(cell)]
    text = plain(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", cell))
    words = [word for word in re.split(r"[-_ ,/()|.]+", text) if word and word not in _FILLERS]
    meanings = [_MEANING_OF.get(word, "?") for word in words]
    if meanings == ["N", "P"] or words == ["dont", "split"]:
        return "N"
    if len(meanings) == 1:
        return None if meanings == ["?"] else meanings[0]
    return _COMPOUNDS.get("".join(meanings).lower()) if len(meanings) == 2 else None


def looks_like_code(cell: str) -> bool:
    return len(cell) <= 3 or meaning_of(cell) is not None


def code_meanings(findings: Findings, reading: Reading) -> dict[str, str]:
    """What each cell of a file means: by the user's word, else by the file's legend, else by common use."""
    firsts = {plain(entry.code): entry for entry in reversed(findings.entries) if entry.code}
    given = {code: _given(meaning, "--codes") for code, meaning in reading.codes.items()}
    meanings = {code: meaning_of(entry.code) for code, entry in firsts.items()}
    for code, meaning in _legend(findings.prose):
        known = meanings.get(code, meaning)
        if code not in given and known != meaning and not (known and known.startswith(meaning)):
            findings.assume(f"{firsts[code].code} is {meaning}, as the file's legend says")
            given[code] = meaning
    meanings |= given
    if strange := sorted(code for code in firsts if meanings[code] is None):
        places = ", ".join(f"{quoted(firsts[code].code)} ({firsts[code].where})" for code in strange[:8])
        example = ",".join(f"{firsts[code].code[:10]}=..." for code in strange[:8])
        raise InputError(
            f"unknown {'codes' if strange[1:] else 'code'} {places}. Say what each means with --codes {example}, "
            "choosing from H, S, Dh, Ds, P, Rh, Rs, Rp"
        )
    used = {code: meaning for code in firsts if (meaning := meanings[code])}
    if "s" in used and "s" not in given and "st" in used:
        raise InputError(
            f"{firsts['s'].where}: S could be stand or split, as the file also has ST. Say with --codes S=P or S=S"
        )
    if "d" in used and "d" not in given and not {"H", "Y", "N"} & set(used.values()):
        raise InputError(
            f"{firsts['d'].where}: D could be double or draw, as nothing else hits. Say with --codes D=H or D=Dh"
        )
    return {**used, "": _given(reading.fill, "--fill")} if reading.fill else used


def _given(meaning: str, option: str) -> str:
    if found := meaning_of(meaning):
        return found
    raise InputError(
        f"{option}: {quoted(meaning)} is not a code. Choose from H, S, Dh, Ds, P, Rh, Rs, Rp, or N for a pair that isn't split"
    )


def _legend(prose: Iterable[str]) -> Iterable[tuple[str, str]]:
    for line in prose:
        for code, words in _LEGEND.findall(plain(line[:600])):
            if meaning := meaning_of(words):
                yield code, meaning

"""What people write in a chart's cells."""

import re
from collections.abc import Iterable
from functools import lru_cache

from upcard.errors import InputError, quoted
from upcard.formats.reading.entries import Findings, Reading
from upcard.formats.reading.labels import plain

# Besides Upcard's codes, a cell can mean: D or R with no fallback; Y or N; or Ph, Pd, Ps or Pn, which split only
# where doubling after a split is allowed, and otherwise hit, double, stand or follow the total.
_WORDS = {
    "H": "h hit hits draw",
    "S": "s st stand stands stay stick",
    "D": "d db dd dbl double doubles doubledown",
    "P": "p sp spl split splits",
    "R": "r su sr sur surr surrender rescue",
    "Y": "y yes true",
    "N": "n no false",
}
_MEANING_OF = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}
_COMPOUNDS = {code.lower(): code for code in ("Dh", "Ds", "Rh", "Rs", "Rp", "Ph", "Pd", "Ps")}
_COMPOUNDS |= {f"{stem}{last}": f"R{last}" for stem in ("u", "sr", "su", "sur") for last in "hsp"}
_COMPOUNDS |= {"yn": "Pn", "hp": "Ph", "dbh": "Dh", "dbs": "Ds", "sph": "Ph"}
_FILLERS = frozenset(
    """
    down else or otherwise if allowed possible permitted not then the pair is offered always action actions move
    """.split()  # noqa: SIM905
)
_NUMBERED = re.compile(r"(?:(?:[HS]|[DR][hs])[3-9]){1,3}(?:S|[DR][hs])?")
_LEGEND = re.compile(r"(?<![\w/])([\w/]{1,4}) ?[=:] ?([a-z][a-z ,/()]{2,60}?)(?=[,;.|]? +[\w/]{1,4} ?[=:]|[;.|]|,* *$)")


@lru_cache(maxsize=4096)
def meaning_of(cell: str) -> str | None:
    if len(cell) > 80:
        return None
    if plain(cell).rstrip(".") in _COMPOUNDS:
        return _COMPOUNDS[plain(cell).rstrip(".")]
    text = plain(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", cell))
    words = [word for word in re.split(r"[-_ ,/()|.]+", text) if word and word not in _FILLERS]
    meanings = [_MEANING_OF.get(word, "?") for word in words]
    if meanings == ["N", "P"] or words == ["dont", "split"]:
        return "N"
    if len(meanings) == 1:
        return None if meanings == ["?"] else meanings[0]
    return _COMPOUNDS.get("".join(meanings).lower()) if len(meanings) == 2 else None


def steps_of(cell: str) -> list[tuple[str, str]]:
    """A numbered cell's codes, each with the cards from which it holds; none for any other cell."""
    if not _NUMBERED.fullmatch(cell):
        return []
    first, *changes = re.split(r"(\d)", cell)
    return [("", first), *((cards, code or "H") for cards, code in zip(changes[::2], changes[1::2], strict=True))]


def looks_like_code(cell: str) -> bool:
    return len(cell) <= 3 or meaning_of(cell) is not None or bool(steps_of(cell))


def code_meanings(findings: Findings, reading: Reading) -> dict[str, str]:
    """What each cell of a file means: by the user's word, else by the file's legend, else by common use."""
    firsts = {entry.code: entry for entry in reversed(findings.entries) if entry.code}
    own = {code: _given(meaning, "--codes") for code, meaning in reading.codes.items()}
    in_any_case = {plain(code): meaning for code, meaning in own.items()}
    given = {code: found for code in firsts if (found := own.get(code) or in_any_case.get(plain(code)))}
    meanings = {code: meaning_of(code) for code in firsts}
    legend = dict(_legend(findings.prose))
    for code, usual in meanings.items():
        told = legend.get(plain(code))
        if told and code not in given and not (usual and usual.startswith(told)):
            findings.assume(f"{code} is {told}, as the file's legend says")
            given[code] = told
    meanings |= given
    if strange := sorted(code for code in firsts if meanings[code] is None):
        places = ", ".join(f"{quoted(firsts[code].code)} ({firsts[code].where})" for code in strange[:8])
        example = ",".join(f"{firsts[code].code[:10]}=..." for code in strange[:8])
        by_cards = ". If a number counts cards, add rows such as 'hard 14 (4+ cards)' instead" * any(
            re.match(r"[A-Za-z]{1,2}[3-9](?!\d)", code) for code in strange
        )
        raise InputError(
            f"unknown {'codes' if strange[1:] else 'code'} {places}. Say what each means with --codes {example}, "
            f"choosing from H, S, Dh, Ds, P, Rh, Rs, Rp{by_cards}"
        )
    used = {code: found for code in firsts if (found := meanings[code])}
    letters = {code.lower(): code for code in used if code not in given}
    splits = any(meaning[0] in "PY" or meaning == "Rp" for meaning in used.values())
    if "s" in letters and not splits and sum(meaning in ("S", "N") for meaning in used.values()) > 1:
        raise InputError(
            f"{firsts[letters['s']].where}: S could be stand or split, as nothing else splits. "
            "Say with --codes S=P or S=S"
        )
    if "d" in letters and not {"H", "Y", "N"} & set(used.values()):
        raise InputError(
            f"{firsts[letters['d']].where}: D could be double or draw, as nothing else hits. "
            "Say with --codes D=H or D=Dh"
        )
    return {**used, "": _given(reading.fill, "--fill")} if reading.fill else used


def _given(meaning: str, option: str) -> str:
    if found := meaning_of(meaning):
        return found
    raise InputError(
        f"{option}: {quoted(meaning)} is not a code. Choose from H, S, Dh, Ds, "
        "P, Rh, Rs, Rp, or N for a pair that isn't split"
    )


def _legend(prose: Iterable[str]) -> Iterable[tuple[str, str]]:
    for line in prose:
        text = re.sub(r"^(\w{1,3}) (?=[a-z]{3})", r"\1=", plain(line[:600]).replace(" - ", "="))
        for code, words in _LEGEND.findall(text):
            if meaning := meaning_of(words):
                yield code, meaning

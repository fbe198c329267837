"""What a file's prose says that its codes mean."""

import re
from collections.abc import Collection, Iterable, Iterator

from upcard.formats.reading.labels import in_figures, plain
from upcard.formats.reading.plays import PLAY_WORD, meaning_of

_NAMED = re.compile(r"(?<![\w/#])([\w/#]{1,4}[$+]?)[*`'\"]* ?(?:[=:]|->|\u2192| [-\u2013\u2014] | means )")
_OWN_TITLE = re.compile(r"\W*(Upcard chart|name)\b")
_PLAY = re.compile(rf"{PLAY_WORD.pattern}(?:[ ,/]*(?:else|otherwise|or|/) ?(?:hit|stand)\b)?")
_ONLY_WITH_DAS = re.compile(r"\bdas\b|doubl\w+ after (?:a )?split\w*")
# What surrounds the number: whether the play holds from there up, and from how far past the number it changes.
_BOUNDS = (
    (r"(?:more than|over|>) ?#", True, 1),
    (r"(?:fewer than|less than|under|<) ?#", False, 0),
    (r"(?:at least|from|>=|\u2265) ?#|# ?(?:cards )?(?:\+|or more)", True, 0),
    (r"(?:up to|at most|no more than|<=|\u2264) ?#|# (?:cards )?or (?:fewer|less)", False, 1),
)


def explanations(prose: Iterable[str], codes: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each code that the prose explains, in the case that it has there, with the words."""
    spelled = {code.lower() for code in codes}
    for line in prose:
        if _OWN_TITLE.match(line):
            continue
        _, *named = _NAMED.split(line := line[:600])
        yield from zip(named[::2], (plain(words).strip(" ,;.|") for words in named[1::2]), strict=True)
        # With nothing between code and words, as across two cells, only what is plainly a play counts.
        starts = [word for word in re.finditer(r"[\w/]+", line) if _may_be_code(word[0], spelled)]
        if starts and not named and len(line[: starts[0].start()].split()) <= 1:
            for code, end in zip(starts, [*(word.start() for word in starts[1:]), None], strict=True):
                words = plain(line[code.end() : end]).strip(" ,;.|")
                if PLAY_WORD.match(words) and (meaning_of(words) or steps_in(words)):
                    yield code[0], words


def _may_be_code(word: str, spelled: Collection[str]) -> bool:
    is_a_word = word.lower() in ("no", "yes", "hit") or word == "a"
    return len(word) <= 3 and not is_a_word and (word.lower() in spelled or bool(meaning_of(word)))


def gist_of(words: str) -> str | None:
    """The first play that some words name, with any fallback."""
    text, with_das = _ONLY_WITH_DAS.subn("", words)
    plays = [meaning_of(word) or "" for word in PLAY_WORD.findall(text)]
    if not plays or re.match(r"(no|not|never|dont|do not)\b", text):
        return "N" if plays[:1] in (["P"], ["R"]) else None
    falls_back = plays[1:] and re.search(r"else|otherwise|if not", text) and (plays[0] != "P" or with_das)
    return (falls_back and meaning_of(f"{plays[0]}/{plays[1]}")) or ("Pn" if with_das and plays[0] == "P" else plays[0])


def steps_in(words: str) -> str | None:
    """Words such as `stand, but hit with 4 or more cards`, in Upcard's notation: `S4H`."""
    text = in_figures(words)
    numbers = list(re.finditer(r"\d+", text))
    if "card" not in text or len(numbers) != 1:
        return None
    before, after = text[: numbers[0].start()], text[numbers[0].end() :]
    bound = next(
        (bound for bound in _BOUNDS if re.search(bound[0], f"{before}#{after}".replace("no more than", "<="))), None
    )
    earlier, later = list(_PLAY.finditer(before)), _PLAY.findall(after)
    if not (bound and earlier) or len(earlier) + len(later) > 2:
        return None
    _, upwards, past = bound
    play = meaning_of(earlier[-1][0])
    other = next(map(meaning_of, [*(match[0] for match in earlier[:-1]), *later]), "S" if play == "H" else "H")
    is_exception = re.search(r"unless|except|but|\bnot\b", before[earlier[-1].end() :])
    few, many = (other, play) if upwards != bool(is_exception) else (play, other)
    cards = int(numbers[0][0]) + past
    return f"{few}{cards}{many}" if few and many and 3 <= cards <= 9 else None

import json
import random
import warnings
import zipfile

import pytest
from support import random_chart, reference_chart

import upcard
from upcard.formats.chart_csv import chart_csv, chart_rows
from upcard.storage.yaml_files import dump_yaml

GAME = upcard.game(surrender="late")
TEXTBOOK = reference_chart("textbook-s17.csv")
WORDS = {
    "H": "hit",
    "S": "stand",
    "P": "split",
    "Dh": "double/hit",
    "Ds": "double_else_stand",
    "Rh": "surrender/hit",
    "Rs": "surrender/stand",
    "Rp": "surrender/split",
}


@pytest.fixture
def read(tmp_path):
    def reading(content, name="chart.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return upcard.load_strategy(tmp_path / name, GAME, reading=options)

    return reading


def label(hand, style):
    kind, number = hand.split()
    other = "A" if number == "12" else int(number) - 11 if kind == "soft" else None
    return [
        hand,
        kind[0] + number,
        kind.capitalize() + "_" + number,
        {"hard": number, "soft": f"soft {number}" if other == "A" else f"A-{other}", "pair": f"{number}-{number}"}[
            kind
        ],
        {"hard": number, "soft": f"{number}S", "pair": number * 2}[kind],
    ][style]


def laid_out(chart, chance):
    """One of some thousands of ways to write a chart: its text, and its file's name."""
    header, *rows = chart_rows(chart)
    order = chance.choice([range(10), [9, *range(9)], range(9, -1, -1)])
    dealers = [
        {"A": chance.choice(["A", "11", "Ace"]), "10": chance.choice(["10", "T"])}.get(header[1 + n], header[1 + n])
        for n in order
    ]
    spell, style = chance.choice([str, str.lower, str.upper, WORDS.get]), chance.randrange(5)
    body = {row[0]: [spell(row[1 + n]) for n in order] for row in rows[:: chance.choice([1, -1])]}
    parts = {
        part: {hand.split()[1]: codes for hand, codes in body.items() if hand.startswith(part[:4])}
        for part in ("hard", "soft", "pairs")
    }
    layout = chance.choice(["grid", "sections", "turned", "records", "beside", "nested"])
    if layout == "nested":
        nested = {
            part: {hand: dict(zip(dealers, codes, strict=True)) for hand, codes in hands.items()}
            for part, hands in parts.items()
        }
        return chance.choice(
            [(json.dumps({"name": "mine", "strategy": nested}), "chart.json"), (dump_yaml(nested), "chart.yaml")]
        )
    grid = [["hand", *dealers], *([label(hand, style), *codes] for hand, codes in body.items())]
    blocks = [[[part, *dealers], *([hand, *codes] for hand, codes in hands.items())] for part, hands in parts.items()]
    if layout == "sections":
        grid = [row for block in blocks for row in ([f"[{block[0][0]}]"], ["-", *dealers], *block[1:], [])]
    elif layout == "turned":
        grid = list(zip(*grid, strict=True))
    elif layout == "records":
        grid = [
            ["player_hand", "dealer_card", "action"],
            *([row[0], dealer, code] for row in grid[1:] for dealer, code in zip(dealers, row[1:], strict=True)),
        ]
    elif layout == "beside":
        grid = [
            [cell for block in blocks for cell in [*(block[n] if n < len(block) else [""] * 11), ""]] for n in range(19)
        ]
    spaced = layout in ("grid", "sections")
    separator = chance.choice([",", ";", "\t", " | ", ", ", *["   "] * spaced])
    lines = [separator.join(row) for row in grid]
    lines = (
        ["My chart for 6 decks, dealer hits soft 17", ""] * chance.randrange(2)
        + lines
        + ["", "Never take insurance. 21 always stands."] * chance.randrange(2)
    )
    return chance.choice(["\n", "\r\n", "\r"]).join(lines).encode(
        chance.choice(["utf-8", "utf-8-sig", "utf-16"])
    ), "chart.txt"


@pytest.mark.parametrize("seed", range(300))
def test_a_chart_is_the_same_in_any_layout(seed, read):
    chart = upcard.Chart.from_codes(random_chart(seed).codes)
    assert read(*laid_out(chart, random.Random(seed))).chart == chart


@pytest.mark.parametrize("seed", range(20))
def test_damaged_files_end_in_a_chart_or_a_message(seed, read, tmp_path):
    chance = random.Random(seed)
    exported = tmp_path / f"own{('.json', '.xlsx', '.html', '.tex')[seed % 4]}"
    upcard.export(TEXTBOOK, exported)
    refused = 0
    for attempt in range(40):
        content, name = laid_out(TEXTBOOK, chance) if attempt % 4 else (exported.read_bytes(), exported.name)
        data = bytearray(content.encode() if isinstance(content, str) else content)
        for _ in range(chance.choice([1, 3, 30])):
            at, source = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
            data[at : at + chance.choice([0, 1, 40])] = chance.choice(
                [b"", chance.randbytes(2), data[source : source + 30], *(bytes([one]) for one in b',"\n[{-:9A&*!')]
            )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", upcard.UpcardWarning)
            try:
                read(bytes(data), name)
            except upcard.InputError:
                refused += 1
    assert refused


def test_a_short_chart_is_filled_in_and_says_so(read):
    text = """\
        Hard totals
              2 3 4 5 6 7 8 9 10 A
        17+   S S S S S S S S S S
        13-16 S S S S S H H H H H
        12    H H S S S H H H H H
        11    D D D D D D D D D H
        10    D D D D D D D D H H
        9     H D D D D H H H H H
        Soft totals
        A,8   S S S S S S S S S S
        A,7   S D D D D S S H H H
        A,6   H D D D D H H H H H
        A,4-A,5 H H D D D H H H H H
        A,2-A,3 H H H D D H H H H H
        Pair splitting
        A,A   Y Y Y Y Y Y Y Y Y Y
        9,9   Y Y Y Y Y N Y Y N N
        8,8   Y Y Y Y Y Y Y Y Y Y
        7,7   Y Y Y Y Y Y N N N N
        6,6   Y/N Y Y Y Y N N N N N
        4,4   N N N Y/N Y/N N N N N N
        3,3   Y/N Y/N Y Y Y Y N N N N
        2,2   Y/N Y/N Y Y Y Y N N N N
        Late surrender
        16    N N N N N N N SUR SUR SUR
    """
    strategy = read(text)
    expected = TEXTBOOK.with_cell("hard 16", 9, "Rh").with_cell("hard 16", 10, "Rh").with_cell("hard 16", "A", "Rh")
    assert strategy.chart == expected
    assert "hard 4-8, soft 12 not given: hit" in strategy.assumptions


def test_a_folder_of_three_files(tmp_path):
    header, *rows = chart_csv(TEXTBOOK).splitlines()
    for part in ("hard", "soft", "pair"):
        (tmp_path / f"{part}_table.csv").write_text(
            "\n".join([header, *(row[5:] for row in rows if row.startswith(part))])
        )
    assert upcard.load_strategy(tmp_path).chart == TEXTBOOK


CSV = chart_csv(TEXTBOOK)
HEADLESS = CSV.partition("\n")[2]
ACE_FIRST = "\n".join(",".join([row[0], row[10], *row[1:10]]) for row in chart_rows(TEXTBOOK)[1:])
UNLABELLED = "\n".join(",".join(row[1:]) for row in chart_rows(TEXTBOOK)[2:])


@pytest.mark.parametrize(
    ("text", "message", "options"),
    [
        (CSV.replace("Ds", "B"), r"'B' \(.*line 26\).*--codes B=", {"codes": "B=Ds"}),
        (CSV.replace("hard 13,S", "hard 13,"), "line 11: hard 13 against 2 is empty.*--fill", {"fill": "S"}),
        (CSV.replace("hard 18," + "S," * 9 + "S\n", ""), "the row for hard 18 is missing.*--fill", {"fill": "S"}),
        (
            CSV + "hard 12" + ",S" * 10,
            "line 40: hard 12 against 2 is 'S' here, but 'H' at .*line 10.*--prefer",
            {"prefer": "first"},
        ),
        (ACE_FIRST, "looks like the ace's.*--columns", {"columns": "A,2-10"}),
        (UNLABELLED, "line 1: .*which hand.*--rows", {"rows": "hard 5-21, soft 12-21, pair 2-A"}),
        (CSV.replace(",S", ",ST").replace(",P", ",S"), "stand or split.*--codes", {"codes": "S=P"}),
        (CSV.replace(",S", ",0").replace(",H", ",1"), "unknown codes '0'.*'1'", {"codes": "0=S,1=H"}),
    ],
)
def test_what_is_open_names_the_option_that_settles_it(read, text, message, options):
    with pytest.raises(upcard.InputError, match=message):
        read(text)
    assert read(text, **options).chart == TEXTBOOK


def test_assumptions_are_stated(read):
    assert read(HEADLESS).assumptions == ("the columns are the dealer's 2 to 10, then the ace",)
    assert read(CSV.replace("Ds", "B") + "\nB = double, otherwise stand").chart == TEXTBOOK
    assert read(CSV.replace("pair 8", '"P8,8"').replace("pair 9", "P9,9").replace("pair A", "splitA")).chart == TEXTBOOK


def test_odd_charts_get_warnings(read):
    with pytest.warns(upcard.UpcardWarning, match="hits 21"):
        read(CSV.replace("hard 21,S", "hard 21,H"))
    with pytest.raises(upcard.InputError, match="another game"):
        upcard.evaluate("exposure-simple")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("big.csv", "H," * 600_000, "limit"),
        ("long.csv", "\n" * 900_000, "limit"),
        ("deep.json", "[" * 200_000, "nested"),
        ("deep.yaml", "[" * 200_000, "nested"),
        (
            "bomb.yaml",
            "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "aliases",
        ),
        ("code.yaml", "a: !!python/object/apply:os.getcwd []", "tags"),
        ("code.py", "import os\nos.getcwd()\n", "no chart found"),
    ],
    ids=lambda value: value[:12],
)
def test_limits(read, name, content, reason):
    with pytest.raises(upcard.InputError, match=reason):
        read(content, name)


def test_a_zip_bomb(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(50_000_000))
    with pytest.raises(upcard.InputError, match="unpacks"):
        upcard.load_strategy(tmp_path / "bomb.xlsx")


NESTED = {hand: dict(zip(TEXTBOOK.columns, codes, strict=True)) for hand, *codes in chart_rows(TEXTBOOK)[1:]}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("always.csv", CSV.replace("hard 18" + ",S" * 10, "hard 18,Always stand")),
        ("settings.csv", "decks,6\nsoft 17,stand\nlate surrender\n" + CSV),
        ("joined.csv", CSV.replace("hard 12,H,H,S,S,S,H,H,H,H,H", "hard 12,HHSSSHHHHH")),
        ("pandas.csv", "\n".join(f"{n - 1 if n else ''},{line}" for n, line in enumerate(CSV.splitlines()))),
        ("records.json", json.dumps([{"hand": hand, **row} for hand, row in NESTED.items()], sort_keys=True)),
        ("rows.json", json.dumps([{"hand": hand, "vs": row} for hand, row in NESTED.items()])),
        (
            "cells.json",
            json.dumps(
                {hand: {up: {"action": code, "ev": 0.1} for up, code in row.items()} for hand, row in NESTED.items()}
            ),
        ),
    ],
    ids=lambda value: value[:12],
)
def test_more_layouts(read, name, text):
    assert read(text, name).chart == TEXTBOOK


def test_a_surrender_section_may_name_only_some_dealers(read):
    expected = TEXTBOOK.with_cell("hard 16", 10, "Rh").with_cell("hard 16", "A", "Rh")
    assert read(CSV + "Surrender\nhand,9,10,A\n16,N,S,S\n").chart == expected
    assert read(json.dumps({**NESTED, "surrender": {"16": [10, "A"]}}), "chart.json").chart == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (CSV.replace(",S", ",Stand").replace(",P", ",S"), "stand or split"),
        (CSV.replace(",S", ",s").replace(",P", ",S"), "stand or split"),
        (CSV.partition("pair 2")[0] + "Pairs\nsplit aces and eights", "pair section can't be read"),
        ("hand" + "".join(f",col{n}" for n in range(10)) + "\n" + HEADLESS, "looks like a header"),
        ("\n".join(",".join([row[0], *row[:0:-1]]) for row in chart_rows(TEXTBOOK)[1:]), "--columns"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_could_be_misread_is_refused(read, text, reason):
    with pytest.raises(upcard.InputError, match=reason):
        read(text)

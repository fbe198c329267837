"""Helpers that tests share."""

import csv
import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np

import upcard
from upcard.games.actions import RP, P
from upcard.games.squares import FIRST_PAIR, ROWS, TOTALS

REFERENCE = Path(__file__).parent / "reference"
ROOT = Path(__file__).parents[1]

# A sound result is this many standard errors out about once in 16,000 times.
Z = 4


def reference_rows(name):
    with (REFERENCE / name).open() as file:
        return list(csv.DictReader(file))


def rules_of(row):
    return upcard.game(**{key: value for key, value in row.items() if key in upcard.Rules.model_fields})


def reference_chart(name):
    with (REFERENCE / "charts" / name).open() as file:
        return upcard.Chart.from_codes(
            [[upcard.CODES.index(code) for code in row[1:]] for row in list(csv.reader(file))[1:]]
        )


def random_rules(seed, **fixed):
    chance = random.Random(seed)
    choices = {
        "decks": [1, 1, 2, 6, "infinite"],
        "soft_17": ["stand", "hit"],
        "blackjack_pays": ["3:2", "6:5", "1:1", "7:3"],
        "hole_card": ["peek", "none", "none", "exposed"],
        "natural_takes": ["all", "original"],
        "double": ["any", "any", "9-11", "10-11", "none"],
        "max_hands": [1, 2, 3, 4, 4],
        "surrender": ["none", "late", "early", "early-ten"],
        "ties": ["push", "dealer"],
        "tied_blackjack": ["push", "player", "dealer"],
        "burn_cards": [0, 1],
        **{
            key: [True, False]
            for key in (
                "double_after_split",
                "double_after_hit",
                "resplit_aces",
                "hit_split_aces",
                "insurance",
            )
        },
    }
    return upcard.game(**{key: chance.choice(values) for key, values in choices.items()} | fixed)


def random_chart(seed, exposed=False, mixed=False):
    """Pairs lean towards splitting, where the hard cases are."""
    generator = np.random.default_rng(seed)
    odds = generator.random((ROWS, 26 if exposed else 10, len(upcard.CODES))) ** 3
    odds[:FIRST_PAIR, :, [P, RP]] = 0
    odds[FIRST_PAIR:, :, P] *= 8
    odds[[total == 21 for total, _ in TOTALS], :, 1:] = 0
    insure = generator.random(ROWS)
    if mixed:
        return upcard.Chart(odds / odds.sum(2, keepdims=True), insure)
    return upcard.Chart.from_codes(odds.argmax(2), insure > 0.5)


def command(*words):
    return [sys.executable, "-m", "upcard", *map(str, words)]


def run_command(*words, **options):
    return subprocess.run(command(*words), capture_output=True, text=True, timeout=300, **options)


def read_json(path):
    return json.loads(Path(path).read_text())

"""What each rule is worth, in an ordinary game and in the two variants. Takes about a minute."""

from common import RESULTS, publish, table

import upcard

GAMES = ("standard", "spanish-21", "free-bet")
CELLS_NAMED = 3


def section(game: str) -> str:
    result = upcard.rule_worth(game)
    result.to_csv(RESULTS / "rules" / f"{game}.csv")
    rows = [
        [
            f"`{record['key']}: {record['value']}`",
            f"{100 * record['worth']:+.3f}",
            "a new chart" if record["cells"] is None else record["cells"] or "",
            f"{100 * record['cost_of_old_chart']:.3f}" if record["cells"] else "",
            "; ".join(record["changes"].split("; ")[:CELLS_NAMED]),
        ]
        for record in result.records()
    ]
    header = ["rule", "worth", "cells that change", "old chart loses", "the dearest, with their new plays"]
    lead = f"Basic strategy's EV is {result.ev:+.3%}. [{game}.csv]({game}.csv) lists every cell."
    return f"## From `{game}`\n\n{lead}\n\n{table(header, rows)}"


if __name__ == "__main__":
    publish(
        "rules",
        "What each rule is worth",
        "python experiments/rules.py",
        "Each row changes one rule, as `upcard worth` does. Figures are in points, exact for the first round of a "
        "fresh shoe, with each game played by its own best chart. Rules interact, so rows don't add up. "
        "The bonuses that are added are those of `spanish-21`.",
        *map(section, GAMES),
    )

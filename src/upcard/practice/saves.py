"""Saved games.

A round is kept as the shoe that it was dealt from and the actions so far, and is played again on opening.
"""

from pathlib import Path
from typing import Any

import numpy as np

from upcard.errors import InputError
from upcard.formats.document import from_document, to_document
from upcard.games.rules import MAX_BET, MAX_SEATS, Rules
from upcard.practice.coach import check_drills
from upcard.practice.session import Session
from upcard.practice.setup import Mistake, Preferences, Seat
from upcard.settings import whole
from upcard.storage.files import check_version, read_json, safe_name, write_json

FORMAT = "upcard-game"
FORMAT_VERSION = 1


def save_path(data: Path, name: str) -> Path:
    return data / "saves" / f"{safe_name(name)}.json"


def saved_names(data: Path) -> list[str]:
    return sorted(path.stem for path in (data / "saves").glob("*.json"))


def save_game(session: Session, path: Path) -> None:
    write_json(path, game_document(session))


def open_game(path: Path) -> Session:
    return session_from(read_json(path), path.name)


def game_document(session: Session) -> dict[str, Any]:
    table = session.table
    counts = table._tally_record.counts[0]
    on_table = bool(table._spots)
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "rules": session.rules.to_dict(),
        "seats": [seat.to_dict() for seat in session.seats],
        "preferences": session.preferences.to_dict(),
        "mistakes": [mistake.to_dict() for mistake in session.mistakes],
        "decisions": session.decisions,
        "rounds": table.rounds,
        "warned": session.warned,
        "shoe": table.shoe._state(table._shoe_at_deal if on_table else table.shoe._own),
        "round": {"bets": [amount for _, amount in table._spots], "actions": list(table._actions)}
        if on_table
        else None,
        "tally": {
            name: " ".join(f"{place}:{counts[name].flat[place]}" for place in np.flatnonzero(counts[name]))
            for name in counts.dtype.names
        },
        "strategy": to_document(session.strategy),
    }


def session_from(document: Any, source: str) -> Session:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{source} is not a saved game")
    check_version(document.get("format_version"), FORMAT_VERSION, source)
    try:
        return _restored(document)
    except InputError as error:
        raise InputError(f"{source} can't be opened: {error}") from None
    except (KeyError, TypeError, ValueError, IndexError, AttributeError, OverflowError) as error:
        raise InputError(f"{source} is damaged ({type(error).__name__}: {str(error)[:60]})") from None


def _restored(document: dict[str, Any]) -> Session:
    session = Session(Rules.parse(document["rules"], "rules"), from_document(document["strategy"], "its strategy"))
    session.seats = [Seat.parse(seat, "seats") for seat in document["seats"]]
    if len(session.seats) != MAX_SEATS or all(seat.kind == "empty" for seat in session.seats):
        raise InputError(f"it must have {MAX_SEATS} seats, with one taken")
    session.preferences = Preferences.parse(document["preferences"], "preferences")
    session.mistakes = [Mistake.parse(mistake, "mistakes") for mistake in document["mistakes"]]
    check_drills(session.preferences.drills, session.rules, session.mistakes)
    session.decisions, session.warned = whole("decisions", document["decisions"], 0), bool(document["warned"])
    session.players = {}
    session._seat_players()
    table = session.table
    table.rounds = whole("rounds", document["rounds"], 0)
    for name, text in document["tally"].items():
        for entry in text.split():
            place, number = entry.split(":")
            table._tally_record.counts[0][name].flat[int(place)] = whole("a tally's count", number, 0)
    table.shoe._restore(document["shoe"])
    if played := document["round"]:
        bets = [float(amount) for amount in played["bets"]]
        if table.shoe.spent or not all(0 <= amount <= MAX_BET for amount in bets):
            raise InputError("its round could not have been dealt")
        table._lay_out(list(zip(table.players, bets, strict=True)))
        for action in played["actions"]:
            table._take(action, settling=False)
        if table.turn and table.turn.strategy is not None:
            raise InputError("its round stops at a computer's turn")
    return session

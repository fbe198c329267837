"""The one practice game that the server keeps, and the commands that change it."""

import secrets
import threading
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from upcard.errors import InputError, unknown, warn
from upcard.games.presets import load_game
from upcard.games.rules import Rules
from upcard.practice.saves import game_document, open_game, save_game, save_path, saved_names, session_from
from upcard.practice.session import Session
from upcard.practice.view import table_view
from upcard.storage.files import exists, parse_json, read_json, safe_name, write_json
from upcard.web.shelf import Shelf, edited


class OutOfDate(Exception):
    """The page acted on a table that has changed since: in another tab, or by a request that was sent twice."""


class TableRoom:
    """Every change is on disk before it is answered, and is undone if it can't be."""

    def __init__(self, data: Path, rules: Rules | None) -> None:
        self.data, self.shelf, self.path = data, Shelf(data), data / "table.json"
        self.lock = threading.Lock()
        self.name: str | None = None
        self.unsaved, self.version = False, secrets.token_hex(8)
        self.session = Session(rules or Rules())
        self.kept = self._document()
        if exists(self.path):
            self._take_up(rules)

    def view(self) -> dict[str, Any]:
        return {
            **table_view(self.session),
            "version": self.version,
            "name": self.name,
            "unsaved": self.unsaved,
        }

    def obey(self, command: Mapping[str, Any]) -> dict[str, Any]:
        with self.lock:
            if command.get("version") != self.version:
                raise OutOfDate
            if command.get("type") == "hint":
                return {**self.view(), "hint": self.session.hint()._asdict()}
            try:
                notice = self._change(command)
                self.version = secrets.token_hex(8)
                write_json(self.path, document := self._document())
            except Exception:
                self._restore(self.kept)
                raise
            self.kept = document
            return {**self.view(), **notice}

    def _change(self, command: Mapping[str, Any]) -> dict[str, Any]:
        session, kind = self.session, command.get("type")
        was_unsaved, self.unsaved = self.unsaved, True
        match kind:
            case "deal":
                session.deal()
            case "act":
                if hint := session.act(str(command["action"])):
                    return {
                        "mistake": True,
                        "hint": hint._asdict() if session.preferences.checking == "hint" else None,
                    }
            case "bet":
                session.change_bet(command["seat"], str(command["change"]), command.get("amount", 0))
            case "seats":
                session.set_seats(command["seats"])
            case "rules":
                session.set_rules(load_game(command["rules"], self.data))
            case "preferences":
                session.set_preferences(command["changes"])
            case "strategy":
                session.set_strategy(self.shelf.load(command["id"], session.rules))
            case "chart":
                own = replace(
                    session.strategy,
                    chart=edited(session.strategy.chart, session.rules, command["edits"]),
                    rules=session.rules,
                    origin={},
                )
                session.set_strategy(
                    self.shelf.load(self.shelf.add(own, str(command.get("name") or "my chart")), session.rules)
                )
            case "save":
                self._save(str(command.get("name") or self.name or ""), bool(command.get("replace")))
            case "new" | "open" | "upload":
                if was_unsaved and not command.get("discard"):
                    raise InputError("this game is not saved")
                self._start(kind, command)
            case _:
                raise unknown("command", kind, ("deal", "act", "bet", "hint", "save", "open", "new"))
        return {}

    def _save(self, name: str, replacing: bool) -> None:
        if not name.strip():
            raise InputError("give the game a name")
        path = save_path(self.data, name)
        if path.stem != self.name and exists(path) and not replacing:
            raise InputError(f"a game is already saved as {path.stem}. Choose another name, or to replace it")
        save_game(self.session, path)
        self.name, self.unsaved = path.stem, False

    def _start(self, kind: str, command: Mapping[str, Any]) -> None:
        """The keys are the user's, and stay as they are from game to game."""
        keys, name = self.session.preferences.keys, str(command.get("name"))
        if kind == "open" and name not in saved_names(self.data):
            raise unknown("saved game", name, saved_names(self.data))
        if kind == "new":
            self.session = Session(load_game(command.get("game") or self.session.rules, self.data))
        elif kind == "open":
            self.session = open_game(self.data / "saves" / f"{name}.json")
        else:
            self.session = session_from(parse_json(str(command["text"]), name), name)
        self.session.set_preferences({"keys": keys})
        self.name, self.unsaved = name if kind == "open" else None, kind == "upload"

    def _document(self) -> dict[str, Any]:
        return {
            **game_document(self.session),
            "page": {"name": self.name, "unsaved": self.unsaved, "version": self.version},
        }

    def _restore(self, document: Any) -> None:
        self.session = session_from(document, str(self.path))
        page = document.get("page", {})
        self.name, self.unsaved, self.version = (
            page.get("name"),
            bool(page.get("unsaved")),
            str(page.get("version")),
        )
        self.kept = document

    def _take_up(self, rules: Rules | None) -> None:
        """Go on with the game that was left.

        If it can't be opened, or other rules are asked for, keep it among the saves.
        """
        try:
            document = read_json(self.path)
            if rules in (None, session_from(document, str(self.path)).rules):
                return self._restore(document)
            why = "it has other rules"
        except InputError as error:
            why = str(error)
        aside = save_path(self.data, safe_name("earlier-game", saved_names(self.data)))
        aside.parent.mkdir(exist_ok=True)
        self.path.rename(aside)
        warn(f"the last game is kept as {aside}, and a new one begins: {why}")
        return None

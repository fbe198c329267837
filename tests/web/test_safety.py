import json

import pytest
from fastapi.testclient import TestClient

import upcard
from upcard.practice.saves import game_document
from upcard.practice.session import Session
from upcard.web.server import create_app


@pytest.fixture
def client(tmp_path):
    with TestClient(create_app(tmp_path / "data"), base_url="http://127.0.0.1:8021") as client:
        yield client


def obey(client, **command):
    return client.post("/api/table", json={"version": client.get("/api/table").json()["version"], **command})


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "127.0.0.1.other.example"},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:9"},
        {"origin": "null"},
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers):
    assert client.get("/api/table", headers={"origin": "http://127.0.0.1:8021"}).status_code == 200
    assert client.get("/api/table", headers=headers).status_code == 403


def test_large_uploads_are_refused(client):
    assert client.post("/api/table/chart?name=big.csv", content=bytes(2_000_001)).status_code == 413


def test_a_repeated_request_is_not_played_twice(client):
    command = {"type": "deal", "version": client.get("/api/table").json()["version"]}
    assert [client.post("/api/table", json=command).status_code for _ in range(2)] == [200, 409]


def test_no_file_outside_the_data_folder_is_touched(client, tmp_path):
    (tmp_path / "game.yaml").write_text("decks: 3")
    upcard.export("basic", tmp_path / "chart.csv")
    for config in (
        f"game: {tmp_path}/game.yaml\nlearners: {{tally: }}",
        "learners: {tally: {start: ../chart.csv}}",
        "strategies: {a: {strategy: ../chart.csv}}",
    ):
        assert "unknown" in client.post("/api/runs", json={"yaml": config}).json()["error"]
    assert obey(client, type="rules", rules={"base": "../game.yaml"}).status_code == 400
    assert obey(client, type="strategy", id="../chart.csv").status_code == 400
    assert obey(client, type="save", name="../../out").json()["name"] == "out"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["chart.csv", "data", "game.yaml"]


@pytest.mark.parametrize(
    "damage",
    [
        {"seats": []},
        {"shoe": {}},
        {"format_version": 9},
        {"round": {"bets": [5], "actions": ["fly"]}},
        {"tally": {"plays": "99999999:1"}},
    ],
)
def test_a_bad_save_gets_a_message_and_loses_nothing(client, damage):
    before = obey(client, type="deal").json()
    answer = obey(
        client,
        type="upload",
        name="mine.json",
        discard=True,
        text=json.dumps(game_document(Session(upcard.game())) | damage),
    )
    assert (answer.status_code, "mine.json" in answer.json()["error"]) == (400, True)
    assert client.get("/api/table").json() == before

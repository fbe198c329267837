import mimetypes

from fastapi.testclient import TestClient

from upcard.web.server import create_app


def test_scripts_are_served_as_scripts_whatever_the_system_calls_them(tmp_path):
    mimetypes.add_type("text/plain", ".js")
    with TestClient(create_app(tmp_path), base_url="http://127.0.0.1:8021") as client:
        assert client.get("/js/main.js").headers["content-type"].startswith("text/javascript")

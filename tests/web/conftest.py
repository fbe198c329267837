import re
import shutil
import signal
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright
from support import command

expect.set_options(timeout=240_000)

# Left alone, Chromium looks up and calls its maker's hosts.
LOOPBACK_ONLY = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

ENTER_ROOM = "hash => (history.replaceState(null, '', hash), dispatchEvent(new Event('hashchange')))"


class Server:
    """The real command, on a free port of the loopback address."""

    def __init__(self, data):
        self.data, self.port = data, 0

    def start(self):
        self.process = subprocess.Popen(
            command("serve", "--port", self.port, "--data", self.data), stderr=subprocess.PIPE, text=True
        )
        said = ""
        while not (found := re.search(r"http://127.0.0.1:(\d+)", said)):
            line = self.process.stderr.readline()
            assert line, said
            said += line
        self.url, self.port = found[0], found[1]

    def show(self, page, room):
        """Without loading the app again if the page has it, as that costs more than most tests."""
        page.evaluate(ENTER_ROOM, room) if page.url.startswith(self.url) else page.goto(f"{self.url}/{room}")

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        return self.process.communicate(timeout=60)[1]


class User:
    """Works a page's controls with the mouse, or with the keyboard alone."""

    def __init__(self, page, keyboard):
        self.page, self.keyboard = page, keyboard

    def press(self, name):
        """The first button whose name begins so, in the dialog on top if there is one."""
        self.work(self.top.get_by_role("button", name=re.compile(f"^{name}")).first)

    def finish(self, name):
        """Press a button that closes every dialog."""
        self.press(name)
        expect(self.page.locator("dialog")).to_have_count(0)

    def follow(self, name):
        self.work(self.page.get_by_role("link", name=re.compile(f"^{name}")).first)

    def upload(self, label, name, content):
        self.top.get_by_label(label).set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})

    def cut_off(self):
        """Whatever lies beyond the screen's right edge."""
        return self.page.locator("body, dialog, td, .controls button, .seat, .plot").evaluate_all(
            "all => all.filter(one => one.getBoundingClientRect().right > innerWidth).map(one => one.textContent)"
        )

    def tick(self, label):
        self.work(self.top.get_by_label(label), "Space")

    def work(self, control, key="Enter"):
        expect(self.page.locator(".controls [aria-busy]")).to_have_count(0)  # or the table would drop it
        if self.keyboard:
            expect(control).to_be_enabled()
            control.press(key)
        else:
            control.click()

    @property
    def top(self):
        return self.page.locator("body, dialog[open]").last


@pytest.fixture(scope="module")
def running_server(tmp_path_factory):
    """One for a whole file's tests, as starting it takes seconds."""
    server = Server(tmp_path_factory.mktemp("data"))
    server.start()
    yield server
    assert "Traceback" not in server.stop()


@pytest.fixture
def server(running_server):
    for folder in ("runs", "saves", "strategies"):
        shutil.rmtree(running_server.data / folder, ignore_errors=True)
    return running_server


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert path, "these tests need Chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*LOOPBACK_ONLY, "--disable-gpu"])


@pytest.fixture(scope="module")
def tab(browser):
    """One for a whole file's tests, as each new one is a process. It comes with a list of what has gone wrong."""
    context = browser.new_context(reduced_motion="reduce")
    context.set_default_timeout(240_000)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1") or faults.append(request.url))
    return page, faults


@pytest.fixture
def page(tab):
    page, faults = tab
    faults.clear()
    page.set_viewport_size({"width": 1280, "height": 800})
    yield page
    if page.url.startswith("http"):
        page.evaluate("sessionStorage.clear(), document.querySelector('.notices')?.replaceChildren()")
        page.evaluate(ENTER_ROOM, "#table")
    assert not faults


@pytest.fixture
def mouse(page):
    return User(page, keyboard=False)


@pytest.fixture
def phone(page):
    """At a phone's width, and by keyboard, so that one pass covers both."""
    page.set_viewport_size({"width": 375, "height": 800})
    return User(page, keyboard=True)


@pytest.fixture(params=["mouse", "phone"])
def user(request):
    return request.getfixturevalue(request.param)

"""Chromium and Firefox as Debian ships them, driven through WebDriver BiDi."""

import base64
import itertools
import json
import os
import re
import shutil
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest
from websockets.sync.client import connect

PATIENCE_SECONDS = 60
KEYS = {"Enter": "\ue006", "Escape": "\ue00c", "Space": " ", "Up": "\ue013", "Down": "\ue015"}

# Both run with the dark theme, which is the one that printing has to undo.
_CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--force-prefers-reduced-motion",
    "--blink-settings=preferredColorScheme=0",
]
_FIREFOX_PREFERENCES = {"ui.prefersReducedMotion": 1, "ui.systemUsesDarkTheme": 1}


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not on PATH")


def _chromium(profile):
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    flags = [*_CHROMIUM_FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * is_root]
    options = {"binary": _program("chromium", "chromium-browser"), "args": flags}
    command = [_program("chromedriver"), "--port=0"]
    return command, r"successfully on port (\d+)", {"goog:chromeOptions": options}


def _firefox(profile):
    lines = (f'user_pref("{name}", {value});\n' for name, value in _FIREFOX_PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    return [_program("firefox-esr", "firefox"), *flags], r"listening on ws://\S+:(\d+)", {}


BROWSERS = {"chromium": _chromium, "firefox": _firefox}

# Cards get their true heights a few frames after they come into sight, which moves the rest.
_STEADY_LAYOUT = """(async () => {
    for (let last, steadyFrames = 0; steadyFrames < 4; ) {
        await new Promise(requestAnimationFrame);
        const layout = `${scrollY} ${document.documentElement.scrollHeight}`;
        steadyFrames = layout === last ? steadyFrames + 1 : 0;
        last = layout;
    }
})()"""


class ProtocolError(Exception):
    pass


def eventually(function):
    """The first true result of a function. A page that is being replaced gives errors."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(ProtocolError):
            if result := function():
                return result
        time.sleep(0.05)
    result = function()
    assert result, "it never came about"
    return result


@contextmanager
def launched(name, profile):
    """The one tab of a new browser, which ends with the block."""
    command, announcement, capabilities = BROWSERS[name](profile)
    log = profile / "log"
    with ExitStack() as stack:
        output = stack.enter_context(log.open("wb"))
        process = psutil.Popen(command, stdout=output, stderr=subprocess.STDOUT)
        stack.callback(_end, process)
        port = eventually(lambda: re.search(announcement, log.read_text(errors="replace")))[1]
        address = f"ws://127.0.0.1:{port}/session"
        socket = connect(address, proxy=None, max_size=None, ping_interval=None)
        tab = Tab(stack.enter_context(socket), capabilities)
        yield tab
        tab.send("browser.close")
        psutil.wait_procs(process.children(), timeout=5)


def _end(process):
    for member in [*process.children(recursive=True), process]:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()


class Tab:
    def __init__(self, socket, capabilities):
        self.events = []
        self._socket = socket
        self._numbers = itertools.count(1)
        self.send("session.new", capabilities={"alwaysMatch": capabilities})
        self._context = self.send("browsingContext.create", type="tab")["context"]
        events = ["log.entryAdded", "network.beforeRequestSent"]
        self.send("session.subscribe", events=events, contexts=[self._context])

    def send(self, method, **parameters):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (reply := json.loads(self._socket.recv(PATIENCE_SECONDS))).get("id") != number:
            self.events.append(reply["params"])
        if reply["type"] != "success":
            raise ProtocolError(reply)
        return reply["result"]

    def _browse(self, command, **parameters):
        return self.send(f"browsingContext.{command}", context=self._context, **parameters)

    def open(self, url):
        self._browse("navigate", url=url, wait="complete")

    def reload(self):
        self._browse("reload", wait="complete")

    def back(self):
        self._browse("traverseHistory", delta=-1)

    def forward(self):
        self._browse("traverseHistory", delta=1)

    def resize(self, width, height):
        self._browse("setViewport", viewport={"width": width, "height": height})

    def screenshot(self):
        return base64.b64decode(self._browse("captureScreenshot")["data"])

    def pdf(self):
        """As printed with backgrounds on."""
        return base64.b64decode(self._browse("print", background=True)["data"])

    def evaluate(self, expression):
        """The value of some JavaScript, as far as JSON can carry it."""
        reply = self.send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await ({expression}) ?? null))()",
            target={"context": self._context},
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def each(self, selector, expression):
        """An expression in `e`, for each element that a selector finds."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.map((e) => {expression})")

    def one(self, selector, expression):
        (value,) = self.each(selector, expression)
        return value

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def text(self, selector):
        return self.one(selector, "e.textContent")

    def count(self, selector):
        return len(self.each(selector, "0"))

    def shows(self, selector):
        return any(self.each(selector, "e.checkVisibility()"))

    def box(self, selector):
        return self.one(selector, "e.getBoundingClientRect()")

    def has_in_sight(self, selector):
        """Whether all of an element is on the screen, without scrolling."""
        box, (width, height) = self.box(selector), self.evaluate("[innerWidth, innerHeight]")
        return (
            0 <= box["left"] < box["right"] <= width and 0 <= box["top"] < box["bottom"] <= height
        )

    def wait_until_steady(self):
        self.evaluate(_STEADY_LAYOUT)

    def middle(self, selector):
        """Where an element comes to rest, once it is scrolled into sight."""
        eventually(lambda: self.shows(selector))
        box = None
        while box != (box := self.box(selector)):
            self.one(selector, 'e.scrollIntoView({ block: "nearest" })')
            self.wait_until_steady()
        return {"x": round(box["x"] + box["width"] / 2), "y": round(box["y"] + box["height"] / 2)}

    def _act(self, **source):
        self.send("input.performActions", context=self._context, actions=[source])

    def stroke(self, *points, pointer="mouse", times=1):
        """Press at the first point, and let go at the last."""
        first, *rest = ({"type": "pointerMove", **point} for point in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        actions = [first, down, *rest, up] * times
        self._act(type="pointer", id=pointer, parameters={"pointerType": pointer}, actions=actions)

    def click(self, selector, pointer="mouse"):
        self.stroke(self.middle(selector), pointer=pointer)

    def press(self, *keys):
        actions = [
            {"type": kind, "value": KEYS.get(key, key)}
            for key in keys
            for kind in ("keyDown", "keyUp")
        ]
        self._act(type="key", id="keyboard", actions=actions)

    def enter(self, selector, value):
        """Set a field or a menu."""
        assert self.shows(selector)
        tell = 'e.dispatchEvent(new Event("input", { bubbles: true }))'
        self.one(selector, f"(e.value = {json.dumps(value)}, {tell})")

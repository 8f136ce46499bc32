"""The report in headless Chromium, opened from a file and clicked with real mouse events."""

import base64
import json
import subprocess
import time
import unittest
from pathlib import Path

from harness import GLOBE, HOSTILE, CommandTest, Json, skip_without


class Browser:
    """Speaks the DevTools protocol, which Chromium offers on descriptors 3 and 4."""

    def __init__(self, profile: Path) -> None:
        # The sandbox cannot start as root or in most containers. No host name resolves.
        self.process = subprocess.Popen(
            [
                *("sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"),
                *("--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe"),
                *("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"),
                *("--no-proxy-server", "--window-size=1400,1000", f"--user-data-dir={profile}"),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.events: list[Json] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        self.session = {}
        self.call("Browser.close")
        self.process.communicate()

    def call(self, method: str, **params: Json) -> Json:
        assert self.process.stdin and self.process.stdout
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            text = bytearray()
            while (byte := self.process.stdout.read(1)) not in (b"\0", b""):
                text += byte
            message = json.loads(text)
            if "id" in message:
                return message["result"]
            self.events.append(message)

    def evaluate(self, expression: str) -> Json:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        return reply["result"].get("value")

    def each(self, selector: str, value: str = "e.textContent") -> Json:
        return self.evaluate(f"[...document.querySelectorAll('{selector}')].map(e => {value})")

    def open(self, page: Path) -> None:
        self.call("Page.navigate", url=page.as_uri())
        while not self.evaluate(
            "location.protocol == 'file:' && document.readyState == 'complete'"
        ):
            time.sleep(0.05)

    def click(self, picture: int, x: int, y: int) -> None:
        left, top = self.evaluate(f"""{{
            const image = document.images[{picture}];
            image.scrollIntoView();
            const box = image.getBoundingClientRect(), scale = box.width / image.naturalWidth;
            [box.left + {x + 0.5} * scale, box.top + {y + 0.5} * scale];
        }}""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call(
                "Input.dispatchMouseEvent", type=kind, x=left, y=top, button="left", clickCount=1
            )


class Report(CommandTest):
    def open_report(self, *options: str) -> Browser:
        self.rastrum("explain", *options, "-o", "report.html")
        browser = Browser(self.folder / "profile")
        self.addCleanup(browser.close)
        browser.open(self.folder / "report.html")
        return browser

    def expect_click_to_agree(self, browser: Browser, x: int, y: int, *options: str) -> None:
        fragment = self.explain(x, y, *options, "--samples=1")["fragments"][0]
        browser.click(x % 11, x, y)
        self.assertEqual(browser.each("#command"), [f"--pixel {x},{y}"])
        self.assertEqual(browser.each("#primitive"), [f"Triangle {fragment['primitive']}"])
        self.assertEqual(len(browser.each("#enlarged .part")), 3)
        rows = browser.each("#weights tbody tr", "[...e.cells].map(cell => +cell.textContent)")
        self.assertEqual(len(rows), 3)
        for corner, area, screen, correct in rows:
            self.assertAlmostEqual(area, fragment["edges"][corner] / 2, delta=1e-3)
            self.assertAlmostEqual(screen, fragment["screen_barycentric"][corner], delta=2e-4)
            self.assertAlmostEqual(correct, fragment["barycentric"][corner], delta=2e-4)

    def expect_no_errors_or_requests(self, browser: Browser) -> None:
        for event in browser.events:
            self.assertNotIn(event["method"], ("Runtime.exceptionThrown", "Log.entryAdded"), event)
            if event["method"] == "Network.requestWillBeSent":
                self.assertRegex(event["params"]["request"]["url"], r"^data:|/report\.html$")

    def test_stages_pictures_and_clicks(self) -> None:
        options = (GLOBE, "--size=96x80")
        browser = self.open_report(*options)
        self.assertEqual(len(browser.each("#stages tbody tr")), 8)
        self.assertEqual(browser.each("img", "e.naturalWidth"), [96] * 11)
        for source, mode in zip(
            browser.each("img", "e.src"), browser.each("figure code"), strict=True
        ):
            picture = self.rastrum("render", *options, *mode.split(), "-o", "-")
            self.assertEqual(base64.b64decode(source.split(",")[1]), picture, mode)
        for x, y in ((48, 30), (40, 25), (54, 38)):
            self.expect_click_to_agree(browser, x, y, *options)
        browser.click(0, 1, 1)
        self.assertEqual(browser.each("#triangle", "e.hidden"), [True])
        self.expect_no_errors_or_requests(browser)

    def test_hostile_names_stay_text(self) -> None:
        name = "<img src=x onerror=hacked=1>&amp;.gltf"
        (self.folder / "sail.gltf").rename(self.folder / name)
        browser = self.open_report(name, "--size=64")
        self.expect_click_to_agree(browser, 32, 37, name, "--size=64")
        self.assertEqual(
            browser.each("#title, #object, #material"),
            [name, f"Object 0 {HOSTILE}", f"Material 0 {HOSTILE}"],
        )
        self.assertEqual(
            browser.evaluate("[typeof hacked, document.images.length]"), ["undefined", 11]
        )
        self.expect_no_errors_or_requests(browser)


if __name__ == "__main__":
    skip_without("chromium")
    unittest.main()

"""`rastrum view` on an X server of its own, driven by real input events."""

import os
import shlex
import shutil
import struct
import subprocess
import time
import unittest
from collections.abc import Callable
from pathlib import Path

from harness import COMMAND, GLOBE, CommandTest, skip_without

SCREEN = 400


def without_display() -> dict[str, str]:
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    # The X libraries keep memory until the end, and are unloaded before it can be accounted for.
    return {**environment, "SDL_VIDEODRIVER": "x11,offscreen", "ASAN_OPTIONS": "detect_leaks=0"}


class Viewer(CommandTest):
    def start_display(self) -> None:
        server = subprocess.Popen(
            [
                *("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"),
                *("-screen", "0", f"{SCREEN}x{SCREEN}x24", "-fbdir", str(self.folder)),
            ],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        assert server.stdout
        self.environment = {**without_display(), "DISPLAY": f":{int(server.stdout.readline())}"}

    def start(self, *words: str) -> None:
        self.start_display()
        self.viewer = subprocess.Popen(
            [COMMAND, "view", *words, "--size=200x160", "--background=white"],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(self.viewer.communicate)
        self.addCleanup(self.viewer.kill)
        self.window = self.xdotool("search --sync --onlyvisible --name ms...Rastrum").strip()
        self.xdotool("windowmove --sync {0} 0 0 windowfocus --sync {0} mousemove 100 60")

    def xdotool(self, line: str) -> str:
        words = line.format(getattr(self, "window", "")).split()
        return subprocess.check_output(
            ["xdotool", *words], env=self.environment, text=True, timeout=60
        )

    def read_until(self, start: str) -> str:
        assert self.viewer.stdout
        return next(line for line in self.viewer.stdout if line.startswith(start))

    def wait_for(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def screen_green(self, width: int, height: int) -> bytes:
        dump = (self.folder / "Xvfb_screen0").read_bytes()[-4 * SCREEN * SCREEN :]
        return b"".join(dump[4 * SCREEN * y + 1 :][: 4 * width : 4] for y in range(height))

    def checked_picture(self) -> bytes:
        """The window, the screenshot and the printed command must all give the same picture."""
        self.xdotool("key c key s")
        self.command = shlex.split(self.read_until("rastrum render"))[1:]
        screenshot = (self.folder / self.read_until("Saved").split()[1]).read_bytes()
        self.assertEqual(self.rastrum(*self.command, "-o", "-"), screenshot, self.command)
        raw = self.rastrum(*self.command, "-o", "-", "--output-format=raw")
        size = struct.unpack(">II", screenshot[16:24])
        self.wait_for(lambda: self.screen_green(*size) == raw[1::4])
        return raw

    def test_each_gesture_changes_the_picture(self) -> None:
        self.start(GLOBE, "--azimuth", "50", "--edges")
        seen = {self.checked_picture()}
        for gesture in (
            "mousedown 1 mousemove 140 70 mouseup 1",
            "mousedown 3 mousemove 120 80 mouseup 3",
            "click 4",
            "key Left",
            *(f"key {key}" for key in "123456789m"),
            "key 0 key Tab",
            "windowsize --sync {0} 260 200 sleep 0.3",
        ):
            self.xdotool(gesture)
            picture = self.checked_picture()
            self.assertNotIn(picture, seen, gesture)
            seen.add(picture)
        self.assertRegex(self.xdotool("getwindowname {0}"), r"globe.glb \| blinn-phong \| \S+ ms")

        self.xdotool("mousemove 130 90 click 1")
        color = tuple(self.explain(130, 90, *self.command[1:-2])["color"])
        self.assertIn(f"130,90 is rgba{color}", self.read_until("Pixel"))
        self.xdotool("key q")
        self.assertEqual(self.viewer.wait(60), 0)

    def test_animation_with_an_orthographic_camera(self) -> None:
        name = "it's a $sail.gltf"
        (self.folder / "sail.gltf").rename(self.folder / name)
        self.start(name, "--ortho", "--fps=2")
        first = self.checked_picture()
        self.xdotool("key period")
        self.assertNotEqual(self.checked_picture(), first)
        self.assertIn("--time=0.5", self.command)
        self.xdotool("key space")
        self.wait_for(lambda: "at 0.50 s" not in self.xdotool("getwindowname {0}"))
        self.xdotool("key space click 5")
        self.checked_picture()

    def test_a_screenshot_may_not_replace_the_panorama(self) -> None:
        self.rastrum("render", GLOBE, "--size=8x4", "-o", "sky.png")
        self.start_display()
        result = subprocess.run(
            [COMMAND, "view", GLOBE, "--lighting=sky.png", "-o", "sky.png"],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=60,
            check=False,
        )
        self.assertEqual(result.returncode, 1)
        self.assertIn("is the input", result.stderr)

    def test_says_what_it_lacks(self) -> None:
        alone = shutil.copy(COMMAND, self.folder)
        for command, cause in ((COMMAND, "no display"), (alone, "rastrum-view is not installed")):
            result = subprocess.run(
                [command, "view", GLOBE],
                env={**without_display(), "PATH": str(Path(alone).parent)},
                capture_output=True,
                text=True,
                timeout=60,
                check=False,
            )
            self.assertEqual(result.returncode, 1)
            self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    skip_without("Xvfb", "xdotool")
    unittest.main()

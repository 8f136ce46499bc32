"""`rastrum explain` from a shell."""

import unittest

from harness import GLOBE, HOSTILE, CommandTest


class ExplainCommand(CommandTest):
    def test_color_is_that_of_render(self) -> None:
        for extra in (
            ["--samples=1", "--shadows", "--background=environment"],
            ["--supersample=2", "--edges=all"],
            ["--shading=overdraw"],
        ):
            options = [GLOBE, "--size=48", "--azimuth=70", *extra]
            picture = self.rastrum("render", *options, "-o", "-", "--output-format=raw")
            for x, y in ((0, 0), (24, 16), (20, 43)):
                first = 4 * (48 * y + x)
                self.assertEqual(
                    self.explain(x, y, *options)["color"], list(picture[first : first + 4])
                )

    def test_names_stay_text(self) -> None:
        (fragment,) = self.explain(256, 300, "sail.gltf")["fragments"]
        self.assertEqual((fragment["node"], fragment["material_name"]), (HOSTILE, HOSTILE))
        self.assertEqual(fragment["outcome"], "visible")
        self.assertAlmostEqual(sum(fragment["barycentric"]), 1, places=5)
        text = self.rastrum("explain", "sail.gltf", "--pixel=256,300")
        self.assertIn(b"Triangle 0: visible", text)
        self.assertNotIn(b"\x1b", text)

    def test_a_name_in_latin_1_gives_valid_json(self) -> None:
        (self.folder / "t.obj").write_bytes(b"o caf\xe9\nv 0 0 0\nv 2 0 0\nv 1 2 0\nf 1 2 3\n")
        self.assertRegex(self.explain(256, 300, "t.obj")["fragments"][0]["node"], "^caf.$")

    def test_refusals_name_the_cause(self) -> None:
        (self.folder / "link.html").symlink_to("sail.gltf")
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        for words, cause in (
            ([], "expected --pixel"),
            (["--pixel=3"], "expected X,Y"),
            (["--pixel=-1,3"], "--pixel"),
            (["--pixel=3,64", "--size=64"], "from 0,0 to 63,63"),
            (["--pixel=3,3", "--views=top,left"], "one picture"),
            (["-o", "report.png"], ".html"),
            (["-o", "report.html", "--json"], "--json needs --pixel"),
            (["-o", "report.html", "--size=5000"], "at most 4096"),
            (["-o", "missing/report.html"], "missing"),
            (["-o", "link.html"], "is the input"),
        ):
            result = self.attempt("explain", "sail.gltf", *words)
            self.assertIn(result.returncode, (1, 2), words)
            self.assertIn(cause, result.stderr.decode())
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)


if __name__ == "__main__":
    unittest.main()

"""The README's picture, and the script that draws it."""

import subprocess
import sys
from xml.etree import ElementTree

from product import BUILD, ENV, R1, TOP, Case

SVG = "{http://www.w3.org/2000/svg}"


def drawn(capture, *options):
    command = [sys.executable, TOP / "scripts/picture.py", *options]
    return ElementTree.fromstring(subprocess.check_output(command, input=capture.encode()))


def words(picture):
    return {text.text: text.attrib for text in picture.iter(SVG + "text")}


class Picture(Case):
    def test_the_picture_is_not_stale(self):
        made = self.folder() / "screen.svg"
        subprocess.run(
            ["make", "-s", "picture", f"BUILD={BUILD}", f"PICTURE={made}", f"-o{BUILD}/proftop"],
            cwd=TOP,
            env={**ENV, "MAKEFLAGS": ""},
            check=True,
        )
        self.assertTrue(
            made.read_bytes() == (TOP / "docs/screen.svg").read_bytes(), 'run "make picture"'
        )
        self.assertIn("main.decode", words(ElementTree.parse(made)))

    def test_colours_and_places(self):
        found = words(drawn("\x1b[1;38;5;202mhot\nstill\x1b[0m 東 <b>&\n\x1b[7;31mcursor\n"))
        self.assertEqual((found["hot"]["fill"], found["hot"]["font-weight"]), ("#ff5f00", "bold"))
        self.assertEqual(found["still"]["fill"], "#ff5f00")
        self.assertEqual(found["<b>&"]["x"], "75.6")
        self.assertEqual(found["cursor"]["fill"], "#16181d")

    def test_keys_and_titles_can_be_read_on_white_in_8_colours(self):
        command = [BUILD / "proftop", "-config=", R1]
        found = words(drawn("", "--light", "--env", "TERM=screen", "--", *command))
        for word in ("Enter", "Top"):
            self.assertEqual((found[word]["fill"], found[word]["font-weight"]), ("#1f2328", "bold"))

    def test_a_light_background(self):
        picture = drawn("plain", "--light")
        self.assertEqual(picture.find(SVG + "rect").get("fill"), "#ffffff")
        self.assertEqual(words(picture)["plain"]["fill"], "#1f2328")

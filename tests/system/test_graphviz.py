"""Graphviz takes what -dot prints, and -svg keeps names as text."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

from pprof_writer import Writer
from product import CASES, DATA, PUBLIC, R1, TENANTD, Case, needs_public, output, run, screen, top

SVG = "{http://www.w3.org/2000/svg}"
TITLE = "{http://www.w3.org/1999/xlink}title"


class Graphviz(Case):
    def assert_accepted(self, paths):
        def complaints(path):
            printed = run("-dot", path)
            if printed.returncode == 2:  # not a profile
                return None
            done = subprocess.run(
                ["dot", "-Tsvg"], input=printed.stdout.encode(), capture_output=True, check=False
            )
            ElementTree.fromstring(done.stdout)
            return printed.returncode, done.returncode, done.stderr

        with ThreadPoolExecutor(2) as pool:
            results = {p: found for p, found in zip(paths, pool.map(complaints, paths)) if found}
        self.assertGreater(len(results), len(paths) / 2)
        self.assertEqual({p: found for p, found in results.items() if found != (0, 0, b"")}, {})

    def test_bundled_profiles(self):
        self.assert_accepted([*DATA.glob("**/*.pb*"), *DATA.glob("**/*.folded")])

    @needs_public
    def test_public_profiles(self):
        self.assert_accepted(list(PUBLIC.glob("*/*")))

    def assert_names_stay_text(self, path, names):
        svg = ElementTree.fromstring(output("-svg", path))
        self.assertFalse([e.tag for e in svg.iter() if "script" in e.tag])
        self.assertLessEqual(set(names), {e.text for e in svg.iter(SVG + "text")})
        titles = {a.get(TITLE).rpartition(" (")[0] for a in svg.iter(SVG + "a")}
        self.assertLessEqual(set(names), titles)

    def test_markup(self):
        path = CASES / "markup.pb.gz"
        self.assert_names_stay_text(path, set(top(path)) - {"app.main"})

    def test_what_graphviz_would_expand(self):
        names = ["a&lt;b", "&none;", "&#0;", "&#x1b;", "&;", "&amp;amp;", "T&"]
        names += [r"\N\G\l\n\\", "end\\"]
        writer = Writer()
        for name in names:
            writer.raw(2, b"\x08" + bytes([writer.location(name)]) + b"\x10\x01")
        self.assert_names_stay_text(self.file(writer.bytes()), names)

    def test_text_longer_than_graphviz_reads(self):
        long = "\\&" * 20000
        writer = Writer().add(f"main;{long};x\uffff;" + "\x01" * 9000, 1, **{long: long})
        for _ in range(300):
            writer.raw(13, "\x02" * 200)
        ElementTree.fromstring(output("-svg", self.file(writer.bytes())))

    def test_a_comparison_and_an_empty_selection(self):
        self.assertIn("escapeCells", output("diff", "-svg", R1, TENANTD / "r2/cpu.pb.gz"))
        self.assertIn("focus=nothing", output("-svg", "-focus=nothing", R1))

    def test_export(self):
        path = self.folder() / "a.graph.svg"
        screen(f"e{path}<Enter>", R1)
        self.assertEqual(path.read_text(), output("-svg", R1))

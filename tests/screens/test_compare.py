"""A comparison in each pane."""

from explorer import ScreenCase, after, shown_commands
from pprof_writer import Writer
from product import R1, TENANTD

R2 = TENANTD / "r2/cpu.pb.gz"
CELLS = "/escapeC<Enter><Esc>"


def compared(keys, size="160x48"):
    return after(keys, "diff", R1, R2, size=size)


class Profiles(ScreenCase):
    def test_first_screen(self):
        for size in ("80x24", "200x50"):
            self.assert_shows(
                compared("", size),
                "scale: none",
                "5.25s 2.46s -2.79s -53% main.checksum",
                r"0 4.08s \+4.08s new main.escapeCells",
            )
        self.assert_shows(compared(""), "20.18s 19.99s ~-190ms -0.9% main.decode")

    def test_tags_say_for_whom(self):
        self.assert_shows(
            compared(CELLS, "80x24"), r"umbrella 0 4.08s \+4.08s new", r"export 0 4.08s \+4.08s new"
        )

    def test_grid(self):
        self.assert_shows(compared(CELLS + "p"), r"umbrella > 0 → 4.08s \+4.08s █")
        self.assert_shows(compared(CELLS + "p", "80x24"), r"umbrella > \+4.08s █")

    def test_source_and_callers(self):
        self.assert_shows(
            compared(""),
            r"> 4.43s 2.01s -2.42s 102\*",
            "5.25s 2.46s -2.79s -53% ← main.verifyChunk",
        )

    def test_two_flame_graphs_share_cursor_zoom_and_search(self):
        text = compared("4z/renderRows<Enter><Enter>")
        self.assert_shows(
            text,
            "base 49.58s │ new 49.66s",
            "^>main.renderRows .* >main.renderRows",
            "matched 7.37s → ",
        )
        self.assertRegex(compared("4zg", "80x24"), r"(?s)base 49.58s.*─ new ─.*new 49.66s")

    def test_the_differential_graph_keeps_what_is_gone(self):
        base = self.file(Writer("samples/count").add("main;old", 200).add("main;same", 50).bytes())
        new = self.file(Writer("samples/count").add("main;fresh", 200).add("main;same", 52).bytes())
        self.assert_shows(after("D4g", "diff", base, new), r"\+fresh \+200 .*-old -200 │same ~\+2")
        self.assert_shows(after("", "diff", base, new), "200 0 -200 gone old")

    def test_new_is_marked_at_any_width(self):
        self.assert_shows(compared("", "60x24"), "main.escapeCells new")

    def test_hiding_noise(self):
        self.assertNotIn("main.signRecord │", " ".join(compared("~").split()))
        self.assert_shows(compared("~z"), "noise hidden", "main.escapeCells")
        self.assertNotIn("main.decode", compared("~z"))

    def test_scaling(self):
        for keys, scale in (
            ("=", "duration"),
            ("==", "total"),
            ("===", "none"),
            ("==u", "duration"),
        ):
            self.assertIn(f"scale: {scale}", compared(keys))

    def test_opening_a_base(self):
        self.assertEqual(
            after(f"o{R1}<Enter>", R2).splitlines()[:-1], compared("").splitlines()[:-1]
        )
        self.assert_shows(after(f"o{R1}<Enter>u", R2), "total 49.66s")
        self.assert_shows(
            after(f"o{TENANTD}/r1/heap.pb.gz<Enter>", R2), "total 49.66s", "do not fit"
        )
        self.assert_shows(compared(f"o{R2}<Enter>"), "base 49.66s .* new 49.66s")

    def test_pprofs_flags_open_it_too(self):
        self.assertEqual(after("", "-diff_base", R1, R2), compared(""))
        self.assertIn("scale: total", after("", "-normalize", "-base", R1, R2))

    def test_d_turns_it_off_and_on(self):
        self.assert_shows(compared("d"), "total 49.66s")
        self.assertEqual(compared("dd").splitlines()[:-1], compared("").splitlines()[:-1])


class Selections(ScreenCase):
    def test_versus_the_rest(self):
        self.assert_shows(
            after("2jv"),
            "scale: total",
            "^base 33.55s, new 5.16s",
            r"function .*\n>.* \+2.08s \+86% main.decode",
        )

    def test_the_rest_follows_the_value(self):
        self.assert_shows(after("2jv]"), "^base 34.43s, new 4.28s")
        self.assert_shows(compared("2jv0"), "base 49.58s .* new 49.66s")

    def test_mark_and_compare(self):
        self.assert_shows(
            after("]m]d"), "^base 18.30s, new 5.16s new: tenant=initech · base: tenant=acme"
        )
        self.assert_shows(after("]m]d<Enter>"), "^base 9.01s, new 4.49s", "base x0.282")
        self.assert_shows(after("]m]d]"), "^base 18.30s, new 4.28s")
        self.assert_shows(after("m]d]"), "^base 49.58s, new")
        self.assert_shows(after("&decode<Enter>m&<C-u>checksum<Enter>d"), "^base 20.18s, new 5.25s")
        self.assert_shows(after("]m]dd"), "^5.16s selected")
        self.assert_shows(after("d"), "there is no base")

    def test_the_command_repeats_it(self):
        flags = shown_commands("2jv")[0].replace("\\\n", "").replace("'", "").split()[1:]
        self.assert_shows(after("", *flags), "^base 33.55s, new 5.16s")

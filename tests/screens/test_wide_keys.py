"""A key with a value for each sample, which the engine and Tags both take shortcuts around."""

from explorer import ScreenCase, after
from pprof_writer import Writer

SPANS = 21_000


class WideKeys(ScreenCase):
    def setUp(self):
        writer = Writer("objects/count").add("main;idle", 7, tenant="a")
        for i in range(SPANS):
            heavy = {500: 300, 20_500: 200}.get(i, 1)
            writer.add("main;work", heavy, tenant="ab"[i % 2], span=f"s{i:05}")
        self.path = self.folder() / "spans.pb"
        self.path.write_bytes(writer.bytes())

    def test_the_other_keys_are_right_while_it_is_closed(self):
        self.assert_shows(after("2Fj<Enter>", self.path),
                          r"10,?500 selected", r" a 11,?005 ", r"span \(21,000\) .*l opens")

    def test_open_it_shows_the_heaviest_and_adds_up_the_rest(self):
        self.assert_shows(after("2FGlz", self.path), "s00500 300 ", "s20500 200 ", "s00005 1 ",
                          r"20,992 more 20,?992 ", r"\(untagged\) 7 ")

    def test_a_light_value_shows_when_it_is_searched_for_or_kept(self):
        self.assert_shows(after("2F/s12345<Enter>z", self.path), r"> s12345 1 ")
        self.assert_shows(after("2FGlz", "-tag=span=s12345", self.path), r"s12345 1 ", " b 1 100%")

    def test_stepping_goes_by_weight_and_then_by_name(self):
        for keys, value in (("]", "s00500"), ("]]", "s20500"), ("]]]]", "s00001"),
                            ("]]][", "s20500"), ("[", r"\(untagged\)"), ("[[", "s20999")):
            self.assert_shows(after("FL" + keys, self.path), f"selected .* span={value}")
        self.assert_shows(after("FL][", self.path), "all samples")
        for start in (496, 497, 498, 12_345):
            self.assert_shows(after("2FG1]", f"-tag=span=s{start:05}", self.path),
                              f"selected .* span=s{start + 1:05}")

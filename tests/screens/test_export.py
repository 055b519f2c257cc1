"""The forms that e offers beyond the pane's own, and the same reports at the : prompt."""

import shutil

from product import R1, Case, output, screen, top


class Export(Case):
    def export(self, keys, name):
        path = self.folder() / name
        self.assertIn("wrote", screen(f"{keys}e{path}<Enter>", R1, size="200x24"))
        return path

    def test_the_ending_picks_the_report(self):
        for name, flags in [
            ("a.svg", "-flame -format=svg"),
            ("a.flame.svg", "-flame -format=svg"),
            ("a.flame", "-flame"),
            ("a.folded", "-folded"),
            ("a.DOT", "-dot"),
            ("a.tree", "-tree"),
            ("a.traces", "-traces"),
            ("a.raw", "-raw"),
            ("a.comments", "-comments"),
        ]:
            with self.subTest(name):
                self.assertEqual(
                    self.export("]", name).read_text(),
                    output(*flags.split(), "-relative_percentages", "-tag=tenant=acme", R1),
                )

    def test_the_selection_as_a_profile(self):
        self.assertEqual(top(self.export("]", "a.pb.gz")), top("-tag=tenant=acme", R1))

    def test_the_prompt_offers_the_forms(self):
        self.assertRegex(screen("e", R1), r"\.graph\.svg +Profile: \.pb\.gz")
        self.assertIn("writes the call graph for Graphviz", screen("ea.dot", R1))
        self.assertIn("export to: a.pb.gz", screen("ea.p<Tab>", R1))
        self.assertIn("export to: profile.json", screen("e<Tab><Tab><Tab>", R1))
        self.assertIn("export to: v1.2.txt", screen("ev1.2<Tab><Tab>", R1))

    def test_what_the_name_does_not_say_is_said(self):
        folder = self.folder()
        for keys, name, text in [
            ("", "a.peek", "It holds this pane as text"),
            ("", "a.svg", "It holds the flame graph"),
            ("4j<Enter>", "b.flame.svg", "a zoom is not a filter"),
        ]:
            self.assertIn(text, screen(f"{keys}e{folder / name}<Enter>", R1, size="200x24"))

    def test_a_name_that_cannot_be_written_is_refused_at_once(self):
        folder = self.folder()
        source = shutil.copy(R1, folder)
        for name, text in [
            (folder / "a.png", "draws only SVG"),
            (source, "one of the profiles being read"),
            (folder, "it is a folder"),
        ]:
            self.assertIn(text, screen(f"e{name}<Enter>", source, size="200x24"))
        self.assertEqual(len(list(folder.iterdir())), 1)

    def test_the_panes_do_not_pass_for_means(self):
        self.assertIn("the panes show sums", screen("", "-mean", R1))
        self.assertIn("the panes show sums", screen(":mean<Enter>", R1))

    def test_a_page_has_no_data_form(self):
        self.assertIn("only text", screen(f"?e{self.folder()}/a.json<Enter>", R1))

    def test_reports_at_the_prompt(self):
        for command, text in [
            ("tree 3", "Showing top 3 nodes"),
            ("traces", "tenant:  "),
            ("raw", "PeriodType: cpu"),
            ("flame", "####  all"),
            ("dot", "digraph"),
            ("top -mean", "Type: mean_cpu"),
            ("proto", "add > selection.pb.gz"),
            ("svg", "add > graph.svg"),
            ("web", "-svg"),
        ]:
            self.assertIn(text, screen(f":{command}<Enter>", R1), command)
        path = self.folder() / "a.pb.gz"
        screen(f":proto decode > {path}<Enter>", R1)
        self.assertEqual(top(path), top("-focus=decode", R1))

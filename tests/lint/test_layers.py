"""Includes point down the layers, and only term sees curses."""

import re
from pathlib import Path

from product import TOP, Case

DIRECTLY_BELOW = {
    "base": [],
    "profile": ["base"],
    "engine": ["profile"],
    "report": ["engine"],
    "ui": ["report"],
    "term": ["ui"],
    "io": ["base"],
    "formats": ["profile", "io"],
    "symbols": ["profile", "io"],
    "collect": ["formats"],
    "cli": ["term", "collect", "symbols"],
}


def visible_from(layer):
    return {layer}.union(*map(visible_from, DIRECTLY_BELOW[layer]))


def violations(layer, text):
    for bracket, name in re.findall(r'(?m)^\s*#\s*include\s*([<"])([^>"]+)', text):
        parts = Path(name).parts
        if parts[0] == "proftop":
            allowed = parts[1] in visible_from(layer)
        elif re.search(r"curses|^term\.h", name):
            allowed = layer == "term"
        else:
            allowed = bracket == "<" or len(parts) == 1  # another layer's private header
        if not allowed:
            yield name


class Layers(Case):
    def test_the_tree_follows_the_rules(self):
        files = [*TOP.glob("src/*/*.[ch]"), *TOP.glob("include/proftop/*/*.h")]
        self.assertTrue(files)
        self.assertEqual(
            [
                (str(path), name)
                for path in files
                for name in violations(path.parent.name, path.read_text())
            ],
            [],
        )

    def test_each_kind_of_violation_is_found(self):
        for layer, line in [
            ("engine", '"proftop/ui/ui.h"'),
            ("report", '"proftop/io/file.h"'),
            ("cli", "<ncursesw/curses.h>"),
            ("ui", '"../engine/state.h"'),
        ]:
            self.assertTrue(list(violations(layer, f"#include {line}")), line)

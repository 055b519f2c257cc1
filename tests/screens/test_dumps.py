"""Whole screens, with the role of each cell. "make screens" rewrites the expected files.

A dump shows only that nothing changed. test_explorer.py checks that screens are right."""

import functools
import os
from pathlib import Path

from product import Case, screen

CPU = ["-source_path=tools", "testdata/tenantd/r1/cpu.pb.gz"]
DIFF = ["diff", *CPU, "testdata/tenantd/r2/cpu.pb.gz"]
PROMETHEUS = ["testdata/prometheus/cpu.pb.gz"]

DUMPS = {
    "first": ("", CPU, "80x24"),
    "first-wide": ("", CPU, "160x48"),
    "first-short": ("", CPU, "132x24"),
    "first-tiny": ("", CPU, "40x10"),
    "ascii": ("", ["-ascii", *CPU], "80x24"),
    "tenant": ("2j<Enter>", CPU, "80x24"),
    "source": ("3", CPU, "80x24"),
    "flame-search": ("4/mix<Enter>", CPU, "80x24"),
    "flame-inverted": ("4rz", CPU, "80x24"),
    "callers": ("j5", CPU, "80x24"),
    "bad-regex": ("&decode(", CPU, "80x24"),
    "no-labels": ("jj", PROMETHEUS, "80x24"),
    "no-labels-wide": ("jj", PROMETHEUS, "160x48"),
    "heap": ("2", ["testdata/prometheus/heap.pb.gz"], "80x24"),
    "odd-names": ("", ["testdata/cases/language-names.pb.gz"], "80x24"),
    "details": ("i", CPU, "80x24"),
    "diff": ("", DIFF, "80x24"),
    "diff-wide": ("jj", DIFF, "200x50"),
    "diff-flame": ("4zD", DIFF, "80x24"),
}


class Dumps(Case):
    def check(self, name):
        keys, args, size = DUMPS[name]
        actual = screen(keys, "-screen_roles", *args, size=size)
        path = Path(__file__).with_name(f"{name}.txt")
        if os.environ.get("UPDATE_SCREENS"):
            path.write_text(actual, encoding="utf-8")
        self.assertEqual(actual, path.read_text(encoding="utf-8"))


for dump in DUMPS:
    setattr(Dumps, f"test_{dump}", functools.partialmethod(Dumps.check, dump))

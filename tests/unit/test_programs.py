"""Makes a test of each cmocka case, so that the runner counts them with the rest."""

import functools
import re
import subprocess
from pathlib import Path

from product import BUILD, ENV, TOP, Case


@functools.cache
def run_program(name):
    return subprocess.run(
        [BUILD / "tests/unit" / name],
        cwd=TOP,
        env=ENV,
        timeout=600,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )


class Unit(Case):
    def check(self, program, case):
        done = run_program(program)
        self.assertIn(f"[       OK ] {case}\n", done.stdout, done.stdout)
        # A sanitizer reports leaks only after every case has passed.
        self.assertTrue(done.returncode == 0 or "[  FAILED  ]" in done.stdout, done.stdout)


for source in Path(__file__).parent.glob("*_test.c"):
    for name in re.findall(r"(?m)^TEST\((\w+)\)", source.read_text()):
        setattr(Unit, f"test_{name}", functools.partialmethod(Unit.check, source.stem, name))

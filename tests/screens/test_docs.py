"""The screens in the docs are the program's. "make screens" rewrites them.

A screen is a code block whose first line is "$ proftop ...", perhaps piped into sed."""

import os
import re
import subprocess

from product import BUILD, ENV, TOP, Case

BLOCK = re.compile(r"(?ms)^```\n\$ (proftop [^\n]*)\n.*?^```$")


def rendered(match):
    env = {**ENV, "PATH": f"{BUILD}{os.pathsep}{ENV['PATH']}"}
    done = subprocess.run(
        ["bash", "-c", match[1]],
        cwd=TOP / "testdata/tenantd",
        env=env,
        capture_output=True,
        check=False,
    )
    return f"```\n$ {match[1]}\n{done.stdout.decode()}```"


class Docs(Case):
    def test_screens_are_current(self):
        count = 0
        for path in [TOP / "README.md", *TOP.glob("docs/*.md")]:
            text, found = BLOCK.subn(rendered, path.read_text(encoding="utf-8"))
            count += found
            if os.environ.get("UPDATE_SCREENS"):
                path.write_text(text, encoding="utf-8")
            self.assertEqual(path.read_text(encoding="utf-8"), text)
        self.assertGreater(count, 0)

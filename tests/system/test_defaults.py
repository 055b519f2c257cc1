"""Every flag as a default, with every kind of command: none that worked may then fail."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from product import ENV, R1, TENANTD, Case, output, run
from servers import tenantd

HEAP = TENANTD / "r1/heap.pb.gz"
R2 = TENANTD / "r2/cpu.pb.gz"
COMMANDS = [
    [R1],
    [HEAP],
    ["-screen=80x24", R1],
    ["-screen=80x24", HEAP],
    ["-tags", "-work", TENANTD / "r1/work.csv", R1],
    ["-dot", R1],
    ["-folded", "-format=json", R1],
    ["-format=csv", R1],
    ["-proto", f"-output={os.devnull}", R1],
    ["-check", R1],
    ["diff", R1, R2],
    ["diff", "-fail_above=1000", R1, R2],
    ["-diff_base", R1, R2],
    [TENANTD / "r1"],
]
VALUES = {
    "RE": "main|runtime",
    "[KEY=]RE": "tenant=acme",
    "KEY=VALUE": "tenant=acme",
    "KEY=LOW:HIGH": "bytes=1kb:",
    "KEY": "tenant",
    "KEY,...": "tenant",
    "NAME": "main.execute",
    "TYPE": "alloc_space",
    "UNIT": "ms",
    "SIZE": "1GB",
    "MODE": "none",
    "URL": "http://pyroscope.invalid",
    "KEYS": "2j",
    "'NAME: VALUE'": "A: b",
    "TYPE{SELECTOR}": "cpu{}",
}
# Each asks for one thing, and rightly fails where the profile or the machine lacks it.
NOT_FOR_EVERY_PROFILE = {"crosstab", "svg", "proto"}


def lines():
    for name, placeholder in re.findall(r"(?m)^  -(\w+)(?:=('.*?'|\S+))?", output("-help=all")):
        if name not in NOT_FOR_EVERY_PROFILE:
            choices = placeholder.split("|") if "|" in placeholder else ["1"]
            for value in [VALUES[placeholder]] if placeholder in VALUES else choices:
                yield f"{name}={value}"


class Defaults(Case):
    def test_no_default_breaks_a_command(self):
        def faults(line):
            config = f"-config={self.file(line, 'config')}"
            for command in COMMANDS:
                done = run(config, *command)
                if "cannot have a default" in done.stderr:
                    return []
                if done.returncode:
                    return [f"{line} with {command}: {done.stderr}"]
            return []

        tried = list(lines())
        self.assertGreater(len(tried), 100)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            self.assertEqual(sum(pool.map(faults, tried), []), [])

    def test_defaults_with_a_server(self):
        saving = mock.patch.dict(ENV, PPROF_TMPDIR=str(self.folder()))
        saving.start()
        self.addCleanup(saving.stop)
        server, folder = tenantd(self, "-idle=1h"), self.folder()
        config = f"-config={self.file(f'seconds=1{os.linesep}dir={folder}', 'config')}"
        # Go starts the profile's clock a moment after the handler's.
        self.assertRegex(output(config, server.address), r"Duration: (9\d\d[.\d]*ms|\d(\.\d+)?s),")
        self.assertNotIn("Duration", output(config, server.url + "/debug/pprof/heap"))

        config = f"-config={self.file(f'tags{os.linesep}from_dir=/nowhere', 'config')}"
        paths = output(config, "capture", "-seconds=1", f"-dir={folder}", server.address).split()
        self.assertTrue(paths and all(map(os.path.isfile, paths)), paths)

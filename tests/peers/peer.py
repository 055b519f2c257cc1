"""Runs go tool pprof."""

import subprocess
from pathlib import Path

from product import ENV, TOP

PEER = TOP / "build/peer"
EXACT = ["-trim=false", "-unit=ns"]
# Before this version the header and the layouts of -tags and -raw were different.
SAME_LAYOUT = int((PEER / "version").read_text().split(".")[1]) >= 26


def pprof(*args, may_match_nothing=False):
    args = sorted(args, key=lambda arg: isinstance(arg, Path))  # it wants the flags first
    done = subprocess.run(
        [PEER / "pprof", "-symbolize=none", *map(str, args)],
        capture_output=True,
        cwd=TOP,
        env={**ENV, "GOGC": "off", "GOMEMLIMIT": "1GiB", "GOMAXPROCS": "1"},
        timeout=300,
        check=False,
    )
    if may_match_nothing and b"no matches found" in done.stderr:
        return ""
    assert done.returncode == 0, f"pprof {args} ended with {done.returncode}: {done.stderr}"
    return done.stdout.decode(errors="backslashreplace")


def comparable(text):
    start = 0 if SAME_LAYOUT else max(text.find("Showing nodes"), 0)
    return text[start:]

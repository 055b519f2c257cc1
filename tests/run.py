#!/usr/bin/env python3
"""Runs the suites named on the command line, each a folder beside this file."""

import argparse
import os
import sys
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", default="build", help="where the programs are")
    parser.add_argument("-k", action="append", help="run only the tests with this in their name")
    parser.add_argument("suites", nargs="+")
    args = parser.parse_args()
    os.environ["PROFTOP_BUILD"] = str(Path(args.build).resolve())
    sys.dont_write_bytecode = True
    sys.path.append(str(TESTS / "support"))

    suite = unittest.TestSuite()
    for name in args.suites:
        loader = unittest.TestLoader()
        loader.testNamePatterns = [f"*{word}*" for word in args.k] if args.k else None
        suite.addTests(loader.discover(str(TESTS / name), "test_*.py"))
    result = unittest.TextTestRunner(stream=sys.stdout).run(suite)

    for test, reason in result.skipped:
        print(f"skipped {test.id()}: {reason}")
    failures = result.failures + result.errors
    failed = len({getattr(test, "test_case", test).id() for test, _ in failures})
    passed = max(result.testsRun - failed - len(result.skipped), 0)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not result.testsRun else 0


if __name__ == "__main__":
    sys.exit(main())

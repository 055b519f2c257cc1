"""Plays keys on the tenantd profile, and reads the screen."""

import re

from product import R1, SOURCE_PATH, Case, screen


def after(keys, *args, size="160x48"):
    return screen(keys, SOURCE_PATH, *(args or [R1]), size=size)


class ScreenCase(Case):
    def assert_shows(self, text, *patterns):
        """A blank in a pattern stands for any run of them, or for a break in a wrapped message."""
        for pattern in patterns:
            self.assertRegex(text, "(?m)" + pattern.replace(" ", r"(?: +|\n *)"), "\n" + text)


def shown_commands(keys, *args):
    """The commands on the y page: proftop's, and pprof's if there is one."""
    return re.findall(r"(?m)^ ((?:proftop|go tool) (?:.*\\\n)*.*)", after(keys + "y", *args))

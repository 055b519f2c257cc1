"""Plays keys on the tenantd profile, and reads the screen."""

from product import R1, SOURCE_PATH, Case, screen


def after(keys, *args, size="160x48"):
    return screen(keys, SOURCE_PATH, *(args or [R1]), size=size)


class ScreenCase(Case):
    def assert_shows(self, text, *patterns):
        """Each pattern must match within one line. A blank in it stands for any run of them."""
        for pattern in patterns:
            self.assertRegex(text, "(?m)" + pattern.replace(" ", " +"), "\n" + text)

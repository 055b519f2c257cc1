"""The program under a shell in tmux."""

from product import R1, SOURCE_PATH, screen
from tmux_case import TmuxCase


class Tmux(TmuxCase):
    def setUp(self):
        super().setUp()
        self.start(R1)

    def wait_for_screen(self, keys, size="80x24"):
        expected = screen(keys, SOURCE_PATH, R1, size=size)
        self.wait_for(lambda text: text == expected)

    def test_the_terminal_shows_what_screen_prints(self):
        self.wait_for_screen("")
        self.tmux("send-keys", "Tab", "Down", "Enter")
        self.wait_for_screen("<Tab><Down><Enter>")

    def test_ctrl_z_and_a_resize_while_stopped(self):
        self.wait_for_screen("")
        self.tmux("send-keys", "C-z")
        self.wait_for(lambda text: "Stopped" in text and "main.decode" not in text)
        self.tmux("resize-window", "-x", "160", "-y", "48")
        self.tmux("send-keys", "fg", "Enter")
        self.wait_for(lambda text: "5 Callers" in text)
        self.tmux("send-keys", "j")
        self.wait_for(lambda text: "Tags in main.mix" in text)

"""The program under a shell in tmux, which shows what a person would see."""

import shlex
import subprocess
import time

from product import ENV, PROFTOP, R1, SOURCE_PATH, Case, screen


class Tmux(Case):
    def setUp(self):
        self.socket = self.folder() / "socket"
        self.tmux(
            "-f",
            "/dev/null",
            "new-session",
            "-d",
            "-x",
            "80",
            "-y",
            "24",
            "env -u LC_ALL LANG=C.UTF-8 PS1='ready> ' bash --norc",
        )
        self.addCleanup(self.tmux, "kill-server")
        self.wait_for(lambda text: "ready>" in text)
        self.tmux("send-keys", shlex.join([PROFTOP, SOURCE_PATH, str(R1)]), "Enter")

    def tmux(self, *args):
        return subprocess.run(
            ["tmux", "-u", "-S", self.socket, *args],
            capture_output=True,
            env={**ENV, "LC_ALL": "C.UTF-8"},
            check=True,
        ).stdout.decode()

    def wait_for(self, holds):
        deadline = time.monotonic() + 30
        while not holds(text := self.tmux("capture-pane", "-p")):
            self.assertLess(time.monotonic(), deadline, "\n" + text)
            time.sleep(0.05)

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

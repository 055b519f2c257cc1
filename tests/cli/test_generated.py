"""The manual and the completions list the flags and keys that the program has."""

import subprocess

from product import BUILD, TOP, Case


class Generated(Case):
    def test_files_are_not_stale(self):
        for kind, path in {
            "man": "man/proftop.1",
            "bash": "completions/proftop.bash",
            "zsh": "completions/_proftop",
            "fish": "completions/proftop.fish",
        }.items():
            made = subprocess.run(
                [BUILD / "generate", kind],
                capture_output=True,
                check=True,
                input=(TOP / "man/proftop.1.in").read_bytes(),
            ).stdout
            self.assertEqual(made, (TOP / path).read_bytes(), f'{path}: run "make generated"')

    def test_bash_completes(self):
        script = (
            '. completions/proftop.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _proftop; '
            'echo "${COMPREPLY[@]}"'
        )
        for words, expected in [(["-tagf"], "-tagfocus"), (["-format", "=", "j"], "json")]:
            done = subprocess.run(
                ["bash", "-c", script, "bash", "proftop", *words],
                cwd=TOP,
                capture_output=True,
                text=True,
                check=True,
            )
            self.assertEqual(done.stdout.strip(), expected)

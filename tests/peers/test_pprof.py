"""Holds proftop's reports equal to those of go tool pprof."""

import random
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from explorer import shown_commands
from pprof_writer import Writer
from product import (
    CASES,
    DATA,
    ENV,
    PUBLIC,
    R1,
    SOURCE_PATH,
    TENANTD,
    TOP,
    Case,
    needs_public,
    output,
    public_profiles,
    report,
    run,
)

PEER = TOP / "build/peer"
EXACT = ["-trim=false", "-unit=ns"]
# Before this version the header and the layout of -tags were different.
SAME_LAYOUT = int((PEER / "version").read_text().split(".")[1]) >= 26


def pprof(*args):
    args = sorted(args, key=lambda arg: isinstance(arg, Path))  # it wants the flags first
    done = subprocess.run(
        [PEER / "pprof", "-symbolize=none", *map(str, args)],
        capture_output=True,
        cwd=TOP,
        env=ENV,
        timeout=300,
        check=True,
    )
    return done.stdout.decode()


def comparable(text):
    start = 0 if SAME_LAYOUT else max(text.find("Showing nodes"), 0)
    return text[start:]


def sample_types(path):
    hint = run("-top", "-sample_index=99", path).stderr
    return range(int(re.search(r"from 0 to (\d+)", hint)[1]) + 1)


def literal(text):
    return re.sub(r"[^\w /]", lambda m: rf"\x{{{ord(m[0]):x}}}", text).replace("/", r"\/")


def random_filters(path, index, rng):
    """Sets of flags, made from the profile's own names so that they match something."""
    form = ["-sample_index", index, path]
    rows = report("-top", "-cum", "-nodecount=40", *form)["rows"]
    names = [row["name"] for row in rows if not re.search(r"[\x00-\x1f\\]", row["name"])]
    labels = [
        (key["key"], value)
        for key in report("-tags", *form)["keys"]
        for value in key["values"][:3]
        if not re.fullmatch(r"[-+]?\d+\w*", value["value"])
    ]
    flags = []
    for kind in ["focus", "ignore", "hide", "show", "show_from", "prune_from"] if names else []:
        # pprof's prune_from cannot see past a parenthesis; proftop's can.
        fit = [name for name in names if kind != "prune_from" or "(" not in name] or ["none"]
        chosen = rng.sample(fit, min(len(fit), 12 if kind == "show" else 2))
        flags.append(f"-{kind}=" + "|".join(f"^{literal(name)}$" for name in chosen))
    for kind in ["tagfocus", "tagignore", "tagroot", "tagleaf"] if labels else []:
        key, value = rng.choice(labels)
        flags.append(f"-{kind}={key}" + ("" if kind[3] in "rl" else "=" + literal(value["value"])))
    flags += ["-noinlines", rng.choice(["-lines", "-filefunctions", "-addresses"])]
    return [[flag] for flag in flags] + [rng.sample(flags, min(len(flags), 3)) for _ in range(3)]


class Peer(Case):
    def assert_same(self, commands, normalise=comparable):
        def both(args):
            return normalise(output(*args)), normalise(pprof(*args))

        with ThreadPoolExecutor(2) as pool:
            for args, (ours, theirs) in zip(commands, pool.map(both, commands)):
                with self.subTest(args=" ".join(map(str, args))):
                    pairs = zip(ours.splitlines() + [None], theirs.splitlines() + [None])
                    self.assertIsNone(next((p for p in pairs if p[0] != p[1]), None))

    def assert_same_top(self, paths):
        commands = []
        for path in paths:
            rng = random.Random(path.name)
            for index in sample_types(path):
                form = ["-top", f"-sample_index={index}", path]
                commands += [form, form + EXACT]
                for flags in random_filters(path, index, rng):
                    commands.append(form + flags + rng.choice([EXACT, EXACT, [], ["-cum"]]))
        self.assert_same(
            commands, lambda text: re.sub(r"(?m)^(   \w+=).*", r"\1", comparable(text))
        )

    def test_top_of_prometheus(self):
        self.assert_same_top(sorted((DATA / "prometheus").glob("*.pb.gz")))

    def test_top_of_tenantd(self):
        self.assert_same_top(sorted((TENANTD / "r1").glob("*.pb.gz")))

    def test_top_of_cases(self):
        names = """recursion same-name no-mapping empty-stack deep-stacks big-ids negative
                   zero-default named-default label-multi label-prefix markup language-names"""
        self.assert_same_top([CASES / f"{name}.pb.gz" for name in names.split()])

    @needs_public
    def test_top_of_public_profiles(self):
        self.assert_same_top(public_profiles())

    def test_options_of_top(self):
        options = [
            "-nodecount=7",
            "-nodecount=7 -cum",
            "-nodefraction=0.05",
            "-unit=ms",
            "-edgefraction=0.1",
            "-unit=auto",
            "-unit=kb",
            "-compact_labels",
            "-relative_percentages -focus=decode",
            "-trim=false -nodecount=3",
            "-hide=tenantd",
            "-focus=mgcmark",
            "-tagfocus=acme,query",
            "-focus=nothing",
            "-tagfocus=tenant=acme,globex",
            "-tagroot=tenant,kind",
            "-tagleaf=kind,absent",
            "-lines -trim_path=tenantd",
            "-lines -source_path=/x/runtime -showcolumns",
        ]
        self.assert_same([["-top", R1, *flags.split()] for flags in options])

    def test_numeric_ranges(self):
        ranges = ["bytes=4kb:", ":64b", "bytes=48b", "16b:1kb", "1kb:8", "bytes=48", "4ms:"]
        heap = DATA / "prometheus/heap.pb.gz"
        self.assert_same(
            [
                ["-top", f"-{kind}={text}", heap]
                for text in ranges
                for kind in ("tagfocus", "tagignore")
            ]
        )

    def test_merges(self):
        runs = [TENANTD / name for name in ("r1", "r2", "jobids")]
        merges = [[run / kind for run in runs] for kind in ("cpu.pb.gz", "heap.pb.gz")]
        merges += [[CASES / "diff-base-ms.pb.gz", CASES / "diff-new-ns.pb.gz"]]
        self.assert_same(
            [
                ["-top", *form, *paths]
                for paths in merges
                for form in ([], EXACT, ["-addresses", *EXACT])
            ]
        )

    @needs_public
    def test_merge_of_public_profiles(self):
        self.assert_same([["-top", *EXACT, *sorted(PUBLIC.glob("pprof/go-cpu-run?.pb.gz"))]])

    def test_drop_frames(self):
        writer = Writer().raw(7, "alloc.*|start").raw(8, "allocKept")
        for i, stack in enumerate(
            [
                "main;work;alloc(int);deep",
                "start;main;work+alloc2+deep;x",
                "main;allocKept;deep",
                "start;alloc3",
                "main+start;work",
            ]
        ):
            writer.add(stack, 10**i)
        self.assert_same([["-top", *EXACT, self.file(writer.bytes())]])

    def test_tags(self):
        if not SAME_LAYOUT:
            self.skipTest("this pprof is too old to print -tags in today's layout")

        def without_untagged(text):
            return re.sub(r" +", " ", re.sub(r".*\(untagged\)\n", "", text))

        paths = [
            R1,
            TENANTD / "jobids/cpu.pb.gz",
            TENANTD / "r1/heap.pb.gz",
            TENANTD / "r1/goroutine.pb.gz",
            CASES / "label-multi.pb.gz",
        ]
        paths += PUBLIC.glob("pprof/go-*-labels.*")
        forms = [[], ["-focus=decode"], ["-tagfocus=acme", "-taghide=kind"], ["-unit=ms"]]
        self.assert_same(
            [
                ["-tags", *form, path]
                for path in paths
                for form in forms
                if "heap" not in path.name or not form
            ],
            without_untagged,
        )

    def assert_same_difference(self, base, new, *forms, scalings=([], ["-normalize"])):
        self.assert_same(
            [
                [*form, f"{flag}={base}", *more, new]
                for flag in ("-base", "-diff_base")
                for more in scalings
                for form in forms
            ]
        )
        theirs = re.findall(
            r"(?m)^ *(-?\d+)\w* +\S+ +\S+ +(-?\d+)\w* +\S+%  (.*?)(?: \(\S*inline\))?$",
            pprof("-top", *EXACT, f"-diff_base={base}", new),
        )
        ours = report("diff", "-scale=none", base, new)["rows"]
        self.assertEqual(
            [(str(r["flat"]), str(r["cum"]), r["name"]) for r in ours if r["flat"] or r["cum"]],
            theirs,
        )

    def test_differences(self):
        self.assert_same_difference(
            R1,
            TENANTD / "r2/cpu.pb.gz",
            ["-top"],
            ["-top", *EXACT],
            ["-top", "-relative_percentages", "-tagfocus=umbrella"],
            ["-list=main.checksum", SOURCE_PATH] if SAME_LAYOUT else ["-top"],
        )
        self.assert_same_difference(
            CASES / "diff-base-ms.pb.gz",
            CASES / "diff-new-ns.pb.gz",
            ["-top", *EXACT],
            scalings=[[]],
        )  # pprof cannot normalize these

    @needs_public
    def test_difference_of_public_profiles(self):
        self.assert_same_difference(
            *sorted(PUBLIC.glob("pprof/go-cpu-run?.pb.gz")),
            ["-top"],
            ["-top", *EXACT],
            ["-top", "-lines", "-cum"],
        )

    def test_peek(self):
        paths = [R1, DATA / "prometheus/heap.pb.gz", CASES / "recursion.pb.gz"]
        self.assert_same(
            [
                [f"-peek={pattern}", *flags, path]
                for path in paths
                for pattern, flags in [(".", []), ("a", ["-cum", "-hide=malloc"])]
            ]
        )

    def test_the_pprof_command_of_a_view(self):
        views = [
            (keys, R1) for keys in ("<Enter>", "xx]]", "[", "]L]", "2<Space>j<Space>L]", "2xLx")
        ]
        views += [("]" * n, CASES / "label-awkward.pb.gz") for n in range(1, 11)]
        views += [("2<Enter>1", DATA / "prometheus/heap.pb.gz")]
        for keys, path in views:
            ours, theirs = (
                shlex.split(text.replace("\\\n", "")) for text in shown_commands(keys + "1", path)
            )
            ours = [word for word in ours[1:] if not word.startswith("-keys")]
            with self.subTest(theirs):
                self.assertEqual(
                    output(*ours).partition("Showing")[2],
                    pprof(*theirs[3:]).partition("Showing")[2],
                )

    def test_list(self):
        # Without recursion, which pprof counts twice in the header.
        names = ["main.decode", r"main\.(mix|checksum|execute)$", "main.signRecord"]
        self.assert_same(
            [
                [f"-list={name}", SOURCE_PATH, *form, R1]
                for name in names
                for form in ([], ["-tagfocus=initech|acme"], ["-unit=ms"])
                if "sign" not in name or not form
            ],
            str,
        )

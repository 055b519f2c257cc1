#!/usr/bin/env python3
"""Draws a terminal's screen as a plain SVG.

With a command, runs it in tmux and draws its first full screen; proftop's -keys gets further.
Without one, reads "tmux capture-pane -p -e -N", or plain text such as proftop's -screen prints."""

import argparse
import itertools
import os
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Optional
from xml.sax.saxutils import escape

CELL_WIDTH, CELL_HEIGHT, BASELINE, FONT_SIZE, MARGIN = 8.4, 18, 13.5, 14, 12
FONTS = "'DejaVu Sans Mono',Menlo,Consolas,'Liberation Mono',monospace"
PATIENCE_S = 60
XTERM_COLOURS = (
    "000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5 "
    "7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff"
).split()
# Fonts leave gaps between rows, so lines and blocks are drawn as shapes.
ARMS = {
    **{"─": "lr", "│": "ud", "┌": "rd", "┐": "ld", "└": "ru", "┘": "lu"},
    **{"├": "udr", "┤": "udl", "┬": "lrd", "┴": "lru", "┼": "lrud"},
}
EIGHTHS = "▏▎▍▌▋▊▉█"
SHADES = "░▒▓"


@dataclass(frozen=True)
class Style:
    ink: Optional[str] = None
    paper: Optional[str] = None
    bold: bool = False
    underline: bool = False
    reverse: bool = False


class Cell(NamedTuple):
    x: int
    width: int
    text: str
    style: Style


def palette(index: int) -> str:
    if index < 16:
        return "#" + XTERM_COLOURS[index]
    if index >= 232:
        return "#" + f"{8 + 10 * (index - 232):02x}" * 3
    levels = ((index - 16) // 6**place % 6 for place in (2, 1, 0))
    return "#" + "".join(f"{55 + 40 * level if level else 0:02x}" for level in levels)


def read_colour(code: int, rest: Iterator[int]) -> Optional[str]:
    if code % 10 == 9:
        return None
    if code % 10 < 8:
        return palette(code % 10 + (8 if code >= 90 else 0))
    if next(rest) == 5:
        return palette(next(rest))
    return "#" + "".join(f"{next(rest):02x}" for _ in "rgb")


def restyled(style: Style, parameters: str) -> Style:
    """The style after one SGR sequence."""
    codes = (int(code.partition(":")[0] or 0) for code in parameters.split(";"))
    for code in codes:
        if code == 0:
            style = Style()
        elif code in (1, 22):
            style = replace(style, bold=code == 1)
        elif code in (4, 24):
            style = replace(style, underline=code == 4)
        elif code in (7, 27):
            style = replace(style, reverse=code == 7)
        elif code // 10 in (3, 9):
            style = replace(style, ink=read_colour(code, codes))
        elif code // 10 in (4, 10):
            style = replace(style, paper=read_colour(code, codes))
    return style


def parse(capture: str, ink: str, paper: str) -> list[list[Cell]]:
    """Rows of cells, with the colours that are seen. A style carries over to the next row."""
    rows = []
    style = Style()
    for line in capture.removesuffix("\n").split("\n"):
        row: list[Cell] = []
        for parameters, char in re.findall(r"\x1b\[([\d;:]*)m|([^\x00-\x1f])", line):
            if not char:
                style = restyled(style, parameters)
            elif row and unicodedata.category(char) in ("Mn", "Me", "Cf"):
                row[-1] = row[-1]._replace(text=row[-1].text + char)
            else:
                colours = (style.ink or ink, style.paper or paper)
                front, back = reversed(colours) if style.reverse else colours
                width = 2 if unicodedata.east_asian_width(char) in "WF" else 1
                x = row[-1].x + row[-1].width if row else 0
                row.append(Cell(x, width, char, Style(front, back, style.bold, style.underline)))
        rows.append(row)
    return rows


def number(value: float) -> str:
    return f"{round(value, 2):g}"


def rect(x: float, y: float, width: float, height: float, fill: Optional[str]) -> str:
    """In cells."""
    return (
        f'<rect x="{number(x * CELL_WIDTH)}" y="{number(y * CELL_HEIGHT)}" '
        f'width="{number(width * CELL_WIDTH)}" height="{number(height * CELL_HEIGHT)}" '
        f'fill="{fill}"/>'
    )


def draw_arms(arms: str, x: int, y: int, width: int, ink: Optional[str]) -> Iterator[str]:
    thin_x, thin_y = 1 / CELL_WIDTH, 1 / CELL_HEIGHT
    if "l" in arms or "r" in arms:
        left, right = (0 if "l" in arms else 0.5), (width if "r" in arms else 0.5 + thin_x)
        yield rect(x + left, y + 0.5, right - left, thin_y, ink)
    if "u" in arms or "d" in arms:
        top, bottom = (0 if "u" in arms else 0.5), (1 if "d" in arms else 0.5 + thin_y)
        yield rect(x + 0.5, y + top, thin_x, bottom - top, ink)


def draw_run(cells: list[Cell], y: int) -> Iterator[str]:
    x, _, first, style = cells[0]
    width = sum(cell.width for cell in cells)
    if first in ARMS:
        yield from draw_arms(ARMS[first], x, y, width, style.ink)
    elif first == "━":
        yield rect(x, y + 0.5 - 1 / CELL_HEIGHT, width, 2 / CELL_HEIGHT, style.ink)
    elif first in EIGHTHS:
        yield rect(x, y + 0.1, width * (EIGHTHS.index(first) + 1) / 8, 0.8, style.ink)
    elif first in SHADES:
        opacity = (SHADES.index(first) + 1) / 4
        yield f'<g opacity="{opacity}">{rect(x, y, width, 1, style.ink)}</g>'
    elif first != " ":
        weight = ' font-weight="bold"' if style.bold else ""
        yield (
            f'<text x="{number(x * CELL_WIDTH)}" y="{number(y * CELL_HEIGHT + BASELINE)}" '
            f'textLength="{number(width * CELL_WIDTH)}" fill="{style.ink}"{weight}>'
            f"{escape(''.join(cell.text for cell in cells))}</text>"
        )
    if style.underline:
        yield rect(x, y + 0.9, width, 1 / CELL_HEIGHT, style.ink)


def run_of(cell: Cell) -> tuple[object, Style]:
    """Each word is placed by itself, and so is each character that a font may lack."""
    if cell.text in " ─━█":
        return cell.text, cell.style
    return ("word" if cell.text.isascii() else cell.x), cell.style


def draw(capture: str, light: bool) -> str:
    ink, paper = ("#1f2328", "#ffffff") if light else ("#d7dae0", "#16181d")
    rows = parse(capture, ink, paper)
    columns = max((row[-1].x + row[-1].width for row in rows if row), default=0)
    width = round(columns * CELL_WIDTH) + 2 * MARGIN
    height = len(rows) * CELL_HEIGHT + 2 * MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONTS}" font-size="{FONT_SIZE}">',
        f'<rect width="{width}" height="{height}" rx="8" fill="{paper}"/>',
        f'<g transform="translate({MARGIN} {MARGIN})" shape-rendering="crispEdges">',
    ]
    for y, row in enumerate(rows):
        shapes: list[str] = []
        for fill, group in itertools.groupby(row, lambda cell: cell.style.paper):
            cells = list(group)
            if fill != paper:
                shapes.append(rect(cells[0].x, y, sum(cell.width for cell in cells), 1, fill))
        for _, group in itertools.groupby(row, run_of):
            shapes += draw_run(list(group), y)
        lines.append("".join(shapes))
    return "\n".join([*lines, "</g>", "</svg>", ""])


def capture_screen(command: list[str], size: str, settings: list[str]) -> str:
    """The screen once its last row is drawn and nothing changes."""
    columns, rows = size.split("x")
    env = {**os.environ, "LC_ALL": "C.UTF-8", "TZ": "UTC"}
    for name in ("NO_COLOR", "TMUX", "LINES", "COLUMNS"):
        env.pop(name, None)
    with tempfile.TemporaryDirectory() as folder:

        def tmux(*args: str) -> str:
            words = ["tmux", "-u", "-f", os.devnull, "-S", f"{folder}/socket", *args]
            return subprocess.check_output(words, env=env).decode()

        try:
            tmux(
                *("set", "-g", "remain-on-exit", "on", ";", "set", "-g", "status", "off", ";"),
                *("new-session", "-d", "-x", columns, "-y", rows),
                *("env", "TERM=screen-256color", *settings, *command),
            )
            before = ""
            deadline = time.monotonic() + PATIENCE_S
            while time.monotonic() < deadline:
                drawn = tmux("capture-pane", "-p").split("\n")[-2]
                screen = tmux("capture-pane", "-p", "-e", "-N")
                if tmux("display", "-p", "#{pane_dead}").strip() == "1":
                    break
                if drawn and screen == before:
                    return screen
                before = screen
                time.sleep(0.1)
            shown = re.sub("\n+", "\n", tmux("capture-pane", "-p", "-S-")).strip()
            sys.exit(f"{command[0]} drew no screen:\n{shown}")
        finally:
            tmux("kill-server")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--light", action="store_true", help="dark text on white")
    parser.add_argument("--size", default="80x24", help="of the command's terminal")
    parser.add_argument(
        "--env", action="append", default=[], help="NO_COLOR=1, or TERM=screen for 8 colours"
    )
    parser.add_argument("--output", type=Path, help="standard output by default")
    parser.add_argument("command", nargs="*")
    args = parser.parse_args()
    if args.command:
        capture = capture_screen(args.command, args.size, args.env)
    else:
        capture = sys.stdin.buffer.read().decode(errors="replace")
    picture = draw(capture, args.light).encode()
    if args.output:
        args.output.write_bytes(picture)
    else:
        sys.stdout.buffer.write(picture)


if __name__ == "__main__":
    main()

"""Builds the programs in testdata/native, and writes profiles of bare addresses."""

import re
import subprocess
from pathlib import Path

from pprof_writer import Writer, field, message, varint
from product import DATA

NATIVE = DATA / "native"
PROGRAM_ID, LIBRARY_ID, OTHER_ID = "ab" * 20, "cd" * 20, "ef" * 20


def call(*command, **options):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, timeout=300, check=False, **options
    )
    assert done.returncode == 0, f"{command}: {done.stderr.decode()}"
    return done.stdout.decode()


def build(folder, source, *flags, compiler="cc", libraries=()):
    """The program, as `app` in the folder, beside the shared library that it uses."""
    folder.mkdir(exist_ok=True)
    library = ["-shared", "-fPIC", NATIVE / "library.c", f"-Wl,--build-id=0x{LIBRARY_ID}"]
    call("cc", "-g", *library, "-o", folder / "libpart.so")
    linked = [f"-L{folder}", f"-Wl,-rpath,{folder}", "-lpart", "-Wl,--no-as-needed", *libraries]
    options = ["-g", f"-Wl,--build-id=0x{PROGRAM_ID}", *flags]
    call(compiler, *options, NATIVE / source, "-o", "app", *linked, cwd=folder)
    return folder / "app"


def split_debug(program, debug_file):
    """Moves the symbols and the DWARF to a file of their own."""
    debug_file.parent.mkdir(parents=True, exist_ok=True)
    call("objcopy", "--only-keep-debug", "--compress-debug-sections", program, debug_file)
    call("strip", program)


def bare_profile(addresses, mappings=()):
    """A sample of 1 for each address. A mapping is start, limit, offset, file and build id."""
    w = Writer("samples/count")
    for i, (start, limit, offset, file, build_id) in enumerate(mappings):
        w.raw(3, message(i + 1, start, limit, offset, w.string(str(file)), w.string(build_id)))
    for i, address in enumerate(addresses):
        inside = [n + 1 for n, m in enumerate(mappings) if m[0] <= address < m[1]]
        w.raw(4, message(i + 1, inside[0] if inside else None, address))
        w.raw(2, field(1, varint(i + 1)) + field(2, varint(1)))
    return w.bytes()


def places(program):
    """Runs a build of places.c. Gives its addresses by kind, and the mappings of its own code."""
    text = call(program)
    addresses = {kind: int(at, 16) for kind, at in re.findall(r"(?m)^(\w+) 0x(\w+)$", text)}
    ids = {"app": PROGRAM_ID, "libpart.so": LIBRARY_ID}
    mappings = [
        (int(start, 16), int(limit, 16), int(offset, 16), Path(file), ids[Path(file).name])
        for start, limit, offset, file in re.findall(r"(\w+)-(\w+) r.x. (\w+) .* (/.*)", text)
        if Path(file).name in ids
    ]
    return addresses, sorted(mappings, key=lambda m: m[3].name)

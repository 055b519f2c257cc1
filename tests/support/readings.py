"""What the tests of the formats ask of a profile."""

import math

from product import DATA, output, tags, top

FORMATS = DATA / "formats"
PROMETHEUS = DATA / "prometheus"
BARE = "-symbolize=none"


def text_of(name):
    return (FORMATS / name).read_text("utf-8")


def unsampled(count, size, rate=524288):
    return int(size / (1 - math.exp(-size / count / rate)))


def flat_by_address(*args):
    rows = top(BARE, "-addresses", *args)
    return {int(name.split()[0], 16): flat for name, (flat, _) in rows.items()}


def folded(*args):
    return sorted(output("-folded", *args).splitlines())


def mappings(path):
    listing = output("-raw", BARE, path).partition("Mappings\n")[2]
    return [line.split(" ", 1)[1].strip() for line in listing.splitlines()]


def values(path, *args):
    """The weights by key and value, without the untagged rest."""
    return {
        key: {value: weight for value, weight in rows.items() if value is not None}
        for key, rows in tags(*args, path).items()
    }

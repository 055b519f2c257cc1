"""Wraps bytes as zstd and LZ4 do, in stored blocks, which needs neither library."""

import struct

BLOCK = 60_000


def blocks(data):
    return [data[at:at + BLOCK] for at in range(0, len(data), BLOCK)]


def zstd_frame(data):
    """Without a content size, as a writer of a stream leaves it."""
    body = b"".join(struct.pack("<I", len(b) << 3)[:3] + b for b in blocks(data))
    return b"\x28\xb5\x2f\xfd\x00\x50" + body + b"\x01\x00\x00"


def lz4_frame(data):
    body = b"".join(struct.pack("<I", len(b) | 1 << 31) + b for b in blocks(data))
    return b"\x04\x22\x4d\x18\x60\x40\x82" + body + bytes(4)


def lz4_legacy(data):
    out = b"\x02\x21\x4c\x18"
    for block in blocks(data):
        full, rest = divmod(len(block) - 15, 255)
        length = bytes([len(block) << 4] if len(block) < 15 else [0xF0, *[255] * full, rest])
        out += struct.pack("<I", len(length + block)) + length + block
    return out


def skippable_frame(data):
    return b"\x53\x2a\x4d\x18" + struct.pack("<I", len(data)) + data

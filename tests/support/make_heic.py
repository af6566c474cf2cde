"""Packs the four 64x64 HEVC frames of an MP4 as a phone does: a 2x2 grid, stored on its side."""

import struct
import sys
from pathlib import Path

TILES, GRID = range(1, 5), 5


def box(kind: bytes, *parts: bytes) -> bytes:
    body = b"".join(parts)
    return struct.pack(">I", 8 + len(body)) + kind + body


def full_box(kind: bytes, *parts: bytes, version: int = 0, flags: int = 0) -> bytes:
    return box(kind, struct.pack(">I", version << 24 | flags), *parts)


def body_of(data: bytes, kind: bytes) -> bytes:
    at = data.rindex(kind)
    return data[at + 4 : at - 4 + int.from_bytes(data[at - 4 : at], "big")]


def describe(item: int) -> bytes:
    kind = b"grid" if item == GRID else b"hvc1"
    return full_box(b"infe", struct.pack(">HH", item, 0), kind, b"\0", version=2, flags=item < GRID)


def properties(movie: bytes) -> bytes:
    return box(
        b"iprp",
        box(
            b"ipco",
            box(b"hvcC", body_of(movie, b"hvcC")),
            full_box(b"ispe", struct.pack(">II", 64, 64)),
            full_box(b"ispe", struct.pack(">II", 128, 128)),
            box(b"irot", b"\1"),
        ),
        full_box(
            b"ipma",
            struct.pack(">I", GRID),
            *(struct.pack(">HBBB", tile, 2, 0x81, 2) for tile in TILES),
            struct.pack(">HBBB", GRID, 2, 3, 0x84),
        ),
    )


def main(source: str, target: str) -> None:
    movie = Path(source).read_bytes()
    sizes = [*struct.unpack(">4I", body_of(movie, b"stsz")[12:]), 8]
    head = box(b"ftyp", b"heic\0\0\0\0mif1heic")
    data = box(b"mdat", body_of(movie, b"mdat"), struct.pack(">BBBBHH", 0, 0, 1, 1, 128, 128))
    places = (
        struct.pack(">HHHII", i + 1, 0, 1, len(head) + 8 + sum(sizes[:i]), size)
        for i, size in enumerate(sizes)
    )
    meta = full_box(
        b"meta",
        full_box(b"hdlr", bytes(4), b"pict", bytes(13)),
        full_box(b"pitm", struct.pack(">H", GRID)),
        full_box(b"iloc", struct.pack(">BBH", 0x44, 0, GRID), *places),
        full_box(b"iinf", struct.pack(">H", GRID), *map(describe, [*TILES, GRID])),
        full_box(b"iref", box(b"dimg", struct.pack(">6H", GRID, len(TILES), *TILES))),
        properties(movie),
    )
    Path(target).write_bytes(head + data + meta)


if __name__ == "__main__":
    main(*sys.argv[1:])

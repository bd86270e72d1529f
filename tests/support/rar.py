"""rar.py VERSION FILE...: prints a rar archive, of version 4 or 5, that stores those files uncompressed.

Version 5-volume marks the archive as a later volume. Version 5-copies stores each file as a reference to a
duplicate, with no data. No free program writes rars.
"""

import os
import struct
import sys
import zlib


def block4(kind, flags, body):
    header = struct.pack("<BHH", kind, flags, 7 + len(body)) + body
    return struct.pack("<H", zlib.crc32(header) & 0xffff) + header


def member4(name, data):
    sizes = struct.pack("<II", len(data), len(data))
    fields = struct.pack("<BIIBBHI", 3, zlib.crc32(data), 0, 20, 0x30, len(name), 0o100644)
    return block4(0x74, 0x8000, sizes + fields + name) + data


def varints(*values):
    return b"".join(bytes([v]) if v < 128 else bytes([v & 127 | 128]) + varints(v >> 7) for v in values)


def block5(body):
    header = varints(len(body)) + body
    return struct.pack("<I", zlib.crc32(header)) + header


def member5(name, data):
    fields = varints(2, 2, len(data), 4, len(data), 0o100644) + struct.pack("<I", zlib.crc32(data))
    return block5(fields + varints(0, 1, len(name)) + name) + data


def copy5(name, data):
    link = varints(5, 5, 0, 1) + b"x"
    extra = varints(len(link)) + link
    return block5(varints(2, 3, len(extra), 0, 0, len(data), 0o100644, 0, 1, len(name)) + name + extra)


end5 = block5(varints(5, 4, 0))
start, member, end = {
    "4": (b"\0" + block4(0x73, 0, bytes(6)), member4, block4(0x7b, 0x4000, b"")),
    "5": (b"\1\0" + block5(varints(1, 0, 0)), member5, end5),
    "5-volume": (b"\1\0" + block5(varints(1, 0, 3, 1)), member5, end5),
    "5-copies": (b"\1\0" + block5(varints(1, 0, 0)), copy5, end5),
}[sys.argv[1]]
members = b"".join(member(os.fsencode(name), open(name, "rb").read()) for name in sys.argv[2:])
sys.stdout.buffer.write(b"Rar!\x1a\7" + start + members + end)

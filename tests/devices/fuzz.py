"""Feeds damaged bodies and files to their readers, under a memory cap. Any error but the reader's own ends it."""

import random
import resource
import sys
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from uuid import UUID

import cv2
import numpy as np
import psutil

from devices import wire
from recognition.camera import Intrinsics
from recognition.clip import Clip
from recognition.errors import InputError
from recognition.files.clips import read_clips

HEADROOM_BYTES = 200 << 20
ROUNDS = 600
EXTREMES = (b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\0\0\0\0", b"\0\0\x7f\xff", b"99999", b"-1", b"1e99")


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        # Sizes are stated near the start, or in a TIFF near the end.
        at = rng.choice([rng.randrange(400), -rng.randrange(200), rng.randrange(4000)]) % max(1, len(data))
        patch = rng.choice([rng.randbytes(1), rng.choice(EXTREMES)])
        data[at : at + rng.choice([len(patch)] * 6 + [0, len(data)])] = patch
    return bytes(data)


def main(folder):
    rng, now = random.Random(0), datetime(2027, 3, 1, tzinfo=UTC)
    frames = np.random.default_rng(0).integers(900, 920, (3, 16, 20), np.uint16)
    clip = Clip(frames, Intrinsics(500, 500, 10, 8))
    report = wire.Report(id=UUID(int=1), captured_at=now, sent_at=now, sight="face", layout=wire.Layout.of(clip))
    np.save(folder / "seed.npy", frames.astype(np.float32) / 1000)
    seeds = {kind: cv2.imencode(kind, frames[0])[1].tobytes() for kind in (".png", ".pgm", ".tif")}
    seeds |= {".npy": (folder / "seed.npy").read_bytes(), "wire": wire.join(report, wire.pack(clip))}

    cap = psutil.Process().memory_info().vms + HEADROOM_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    refused = Counter()
    for kind, seed in seeds.items():
        refusal = wire.WireError if kind == "wire" else InputError
        for _ in range(ROUNDS):
            try:
                if kind == "wire":
                    wire.decode(damaged(seed, rng))
                else:
                    (folder / f"frame{kind}").write_bytes(damaged(seed, rng))
                    list(read_clips(folder / f"frame{kind}", focal_px=500))
            except refusal:
                refused[kind] += 1
    print(*(kind for kind in seeds if refused[kind]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

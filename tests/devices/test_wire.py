import json
import struct
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import numpy as np
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from devices import wire
from recognition.camera import Intrinsics
from recognition.clip import Clip

NOW = datetime(2027, 3, 1, 12, tzinfo=UTC)
CAMERA = Intrinsics(600, 601, -20.5, 33)
LAYOUT = {"frames": 1, "height": 1, "width": 2, "fx": 600, "fy": 601, "cx": -20.5, "cy": 33}
FRAMES = zstandard.compress(bytes([2, 1, 6, 0]))


def by_hand(frames=FRAMES, version=1, **changes):
    """A body as another maker's agent would write it, from the documentation."""
    times = {"captured_at": "2027-03-01T13:00:00+01:00", "sent_at": "2027-03-01T12:00:30Z"}
    header = json.dumps({"id": str(uuid4()), **times, "sight": "face", "layout": LAYOUT} | changes).encode()
    return b"MIEN" + struct.pack("<BH", version, len(header)) + header + frames


def streamed(raw):
    return zstandard.ZstdCompressor(write_content_size=False).compress(raw)


@pytest.mark.parametrize("frames", [FRAMES, streamed(bytes([2, 1, 6, 0]))])
def test_the_documented_format_is_read(frames):
    report, clip = wire.decode(by_hand(frames, a_later_field=1))
    assert report.captured_at == NOW
    assert (clip.frames_mm.tolist(), clip.intrinsics) == ([[[769, 768]]], CAMERA)


@given(arrays(np.uint16, st.tuples(st.integers(1, 10), st.integers(1, 9), st.integers(1, 9))))
def test_a_clip_arrives_exactly_as_it_was(frames):
    clip = Clip(frames[:, ::-1], CAMERA)
    report = wire.Report(id=uuid4(), captured_at=NOW, sent_at=NOW, sight="face", layout=wire.Layout.of(clip))
    received, arrived = wire.decode(wire.join(report, wire.pack(clip)))
    assert (received, arrived.intrinsics) == (report, CAMERA)
    np.testing.assert_array_equal(arrived.frames_mm, clip.frames_mm, strict=True)


def test_a_report_may_say_only_why_there_is_no_clip():
    report, clip = wire.decode(by_hand(b"", sight="nobody", layout=None))
    assert (report.sight, clip) == (wire.Sight.NOBODY, None)


def test_the_capture_time_survives_a_clock_that_is_decades_out():
    report, _ = wire.decode(by_hand(captured_at="1970-01-01T00:00:00Z", sent_at="1970-01-01T00:05:00Z"))
    assert report.captured_by(NOW) == NOW - timedelta(minutes=5)


MALFORMED = {
    "not a Mien report": b"<html>",
    "version 2": by_hand(version=2),
    "ends inside its header": by_hand()[:40],
    "header: Invalid JSON": b"MIEN\x01\x01\x00{",
    "id: ": by_hand(id="7"),
    "captured_at: .*timezone": by_hand(captured_at="2027-03-01T12:00:00"),
    "captured_at: the year": by_hand(captured_at="0001-01-01T00:00:00+14:00"),
    "later than sent_at": by_hand(captured_at="2027-03-02T12:00:00Z"),
    "layout comes with": by_hand(layout=None),
    "Frames follow": by_hand(sight="several_people", layout=None),
    "layout.frames: .*10": by_hand(layout=LAYOUT | {"frames": 11}),
    "layout.fx: .*finite": by_hand(layout=LAYOUT | {"fx": float("nan")}),
    "zstd": by_hand(FRAMES[:-1]),
    "one whole zstd frame": by_hand(FRAMES + FRAMES),
    "unpack to 2 bytes": by_hand(streamed(bytes(2))),
    "do not unpack to the 4 bytes": by_hand(zstandard.compress(bytes(20 << 20))),
    "frame of 4 bytes": by_hand(streamed(bytes(20 << 20))),
}


@pytest.mark.parametrize("cause", MALFORMED)
def test_a_malformed_body_is_refused_with_the_cause(cause):
    with pytest.raises(wire.WireError, match=cause):
        wire.decode(MALFORMED[cause])


@pytest.mark.parametrize(
    "changes",
    [
        {"frames": bytes(wire.MAX_BODY_BYTES)},
        {"padding": " " * wire.MAX_HEADER_BYTES},
        {"layout": LAYOUT | {"frames": 10, "height": 2048, "width": 2048}},
    ],
    ids=["body", "header", "unpacked"],
)
def test_each_limit_is_enforced(changes):
    with pytest.raises(wire.TooLargeError):
        wire.decode(by_hand(**changes))


@given(st.dictionaries(st.integers(0, 260), st.integers(0, 255), max_size=3))
def test_a_damaged_body_gives_a_sound_clip_or_a_wire_error(damage):
    with suppress(wire.WireError):
        report, clip = wire.decode(bytes(damage.get(index, byte) for index, byte in enumerate(by_hand())))
        assert clip.frames_mm.nbytes == report.layout.unpacked_bytes


def test_the_web_server_can_import_the_format_without_the_models():
    check = "import sys, devices.wire; print(*{'numba', 'onnxruntime', 'cv2', 'httpx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == ""


@given(st.text("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", min_size=12, max_size=12), st.none() | st.binary())
def test_a_pairing_code_survives_being_typed(secret, certificate):
    pin = "" if certificate is None else wire.pin_of(certificate)
    typed = wire.join_code(secret, pin).lower().replace("o", "0").replace("-", " ")
    assert wire.split_code(typed) == (secret, pin)

"""LDPP against scikit-image's LBP, each giving a code map and its regional histograms, on one core."""

import time
import timeit
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
from skimage import data
from skimage.feature import local_binary_pattern

from recognition.features.descriptor import Codes, Descriptor
from recognition.features.ldpp import Ldpp
from recognition.step import Array

SIZES_PX = (64, 128, 512)


class ScikitImageLbp(Descriptor):
    """It gets Mien's compiled histograms, so that only the codes differ."""

    def codes(self, image: Array) -> Codes:
        codes: Codes = local_binary_pattern(image, P=8, R=1).astype(np.uint8)  # type: ignore[no-untyped-call]
        return codes


def run(*, tiny: bool) -> dict[str, object]:
    cv2.setNumThreads(1)
    photo = data.camera()  # type: ignore[no-untyped-call]
    ours, theirs = {}, {}
    for size in SIZES_PX[: 1 if tiny else None]:
        images = cv2.resize(photo, (size, size), interpolation=cv2.INTER_AREA)[None]
        ours[size] = _microseconds(partial(Ldpp().transform, images))
        theirs[size] = _microseconds(partial(ScikitImageLbp().transform, images))
    return {
        "ldpp_vs_skimage_lbp": round(min(theirs[size] / ours[size] for size in ours), 1),
        "ldpp_us": ours,
        "skimage_lbp_us": theirs,
    }


def _microseconds(work: Callable[[], object], calls: int = 10) -> float:
    """CPU time a call, in the best of several rounds, so that neither compiling nor other programs count."""
    return round(min(timeit.repeat(work, timer=time.process_time, number=calls, repeat=15)) / calls * 1e6, 1)

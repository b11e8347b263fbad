import numpy as np

from devices.wire import Zone
from recognition.clip import Clip


def within(zone: Zone, clip: Clip) -> Clip:
    """The clip with everything outside the zone blanked, before anything has looked at it."""
    if zone == Zone():
        return clip
    width = clip.frames_mm.shape[-1]
    left, right = (round(width * percent / 100) for percent in (zone.left_percent, zone.right_percent))
    kept_mm = np.zeros_like(clip.frames_mm)
    for frame_mm, kept_frame_mm in zip(clip.frames_mm[..., left:right], kept_mm[..., left:right], strict=True):
        np.copyto(kept_frame_mm, frame_mm, where=frame_mm <= (zone.farthest_mm or np.iinfo(np.uint16).max))
    return Clip(kept_mm, clip.intrinsics)

from devices.wire import Zone
from recognition.clip import Clip


def within(zone: Zone, clip: Clip) -> Clip:
    """Blanks everything outside the zone, before anything has looked at it. In place, so no whole view is left."""
    width = clip.frames_mm.shape[-1]
    left, right = (round(width * percent / 100) for percent in (zone.left_percent, zone.right_percent))
    for frame_mm in clip.frames_mm:
        frame_mm[:, :left] = frame_mm[:, right:] = 0
        if zone.farthest_mm:
            frame_mm[frame_mm > zone.farthest_mm] = 0
    return clip

from pydantic import BaseModel, Field

from recognition.camera import MAX_CENTRE_PX, MAX_FOCAL_PX, MIN_FOCAL_PX, Intrinsics


class Lens(BaseModel, frozen=True, allow_inf_nan=False):
    """`Intrinsics` as a file or a request states them, checked."""

    fx: float = Field(ge=MIN_FOCAL_PX, le=MAX_FOCAL_PX)
    fy: float = Field(ge=MIN_FOCAL_PX, le=MAX_FOCAL_PX)
    cx: float = Field(ge=-MAX_CENTRE_PX, le=MAX_CENTRE_PX)
    cy: float = Field(ge=-MAX_CENTRE_PX, le=MAX_CENTRE_PX)

    @property
    def intrinsics(self) -> Intrinsics:
        return Intrinsics(self.fx, self.fy, self.cx, self.cy)

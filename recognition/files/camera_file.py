"""`camera.json`: the calibration that a folder of frames may carry."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, ValidationError

from recognition.camera import MAX_FOCAL_PX, MIN_FOCAL_PX, Intrinsics
from recognition.errors import InputError

NAME = "camera.json"
_MAX_BYTES = 64 << 10


class CameraFile(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    fx: float = Field(ge=MIN_FOCAL_PX, le=MAX_FOCAL_PX)
    fy: float = Field(ge=MIN_FOCAL_PX, le=MAX_FOCAL_PX)
    cx: float = Field(ge=-10_000, le=10_000)
    cy: float = Field(ge=-10_000, le=10_000)
    depth_scale_mm: float | None = Field(default=None, gt=0)

    @property
    def intrinsics(self) -> Intrinsics:
        return Intrinsics(self.fx, self.fy, self.cx, self.cy)

    @classmethod
    def find(cls, folder: Path) -> Self | None:
        path = folder / NAME
        if not path.is_file():
            return None
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(_MAX_BYTES)
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([*map(str, first["loc"]), first["msg"]])
            raise InputError(f"in {NAME}, {cause}. It takes fx, fy, cx, cy and perhaps depth_scale_mm.") from error

    def save(self, folder: Path) -> None:
        (folder / NAME).write_text(self.model_dump_json(exclude_none=True) + "\n", encoding="utf-8")

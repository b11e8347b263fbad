"""`camera.json`: the calibration that a folder of frames may carry."""

from pathlib import Path
from typing import Self

from pydantic import Field, ValidationError

from recognition.errors import InputError
from recognition.files.lens import Lens

NAME = "camera.json"
_MAX_BYTES = 64 << 10


class CameraFile(Lens, frozen=True, extra="forbid"):
    depth_scale_mm: float | None = Field(default=None, gt=0)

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

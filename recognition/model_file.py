"""The one format of every trained model: named arrays and a JSON manifest in an `.npz` archive, without pickle."""

import hashlib
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, JsonValue, model_validator

from recognition.errors import InputError
from recognition.reading import USUAL_DISTRESS

FORMAT_VERSION = 2
MAX_UNPACKED_BYTES = 1 << 30
SHIPPED = Path(__file__).parent / "shipped"


class Manifest(BaseModel):
    format: int = FORMAT_VERSION
    kind: str
    name: str
    classes: tuple[str, ...] = ()
    distress: tuple[str, ...] | None = None
    """Which of the classes are distress. Format 1 does not say."""
    settings: dict[str, JsonValue] = {}
    learnt_from: tuple[str, ...] | None = None
    """Digests of the people and the recordings that `mien-fer train` was given."""

    @model_validator(mode="after")
    def _distress_is_among_the_classes(self) -> Self:
        if unknown := set(self.distress or ()) - set(self.classes):
            raise ValueError(f"it counts {min(unknown)!r} as distress, but has no such class")
        return self

    @property
    def distress_classes(self) -> tuple[str, ...]:
        named = USUAL_DISTRESS if self.distress is None else self.distress
        return tuple(name for name in self.classes if name in named)


@dataclass(frozen=True, eq=False)
class ModelFile:
    manifest: Manifest
    arrays: dict[str, NDArray[Any]]

    @cached_property
    def version(self) -> str:
        """The name and a digest of the contents, so that two different models never share a version."""
        # A field that an older format lacks is left out: a new version would restart every resident's usual range.
        digest = hashlib.sha256(self.manifest.model_dump_json(exclude_none=True).encode())
        for name in sorted(self.arrays):
            digest.update(self.arrays[name].tobytes())
        return f"{self.manifest.name}-{digest.hexdigest()[:8]}"

    def save(self, path: Path) -> None:
        contents: dict[str, Any] = {"manifest": np.array(self.manifest.model_dump_json()), **self.arrays}
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{path.name}.partial")
        with partial.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **contents)
        partial.replace(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise ValueError("it unpacks to more than 1 GB")
            with np.load(path, allow_pickle=False) as archive:
                arrays = dict(archive)
            manifest = Manifest.model_validate_json(str(arrays.pop("manifest")))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}.") from error
        except (ValueError, KeyError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{path} is not a Mien model file ({error}).") from error
        if manifest.format > FORMAT_VERSION:
            raise InputError(f"{path} has model format {manifest.format}, which needs a newer Mien. Upgrade it.")
        return cls(manifest, arrays)

"""A researcher's samples to data sets, through the same finders that `mien-fer read` uses."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from recognition.arrays import Floats
from recognition.classifiers.method import FaceKind
from recognition.clip import Clip
from recognition.errors import InputError
from recognition.evaluation.dataset import Dataset, LabelledClip
from recognition.faces.finder import Finder
from recognition.faces.frontal import mean_face
from recognition.faces.inspection import inspect
from recognition.faces.resting import RestingFace
from recognition.faces.viola_jones import find_colour_faces
from recognition.files import frames
from recognition.files.clips import read_clips
from recognition.files.colour import read_colour_clips
from recognition.files.folders import frame_files
from recognition.files.samples import Sample
from recognition.progress import track
from recognition.step import Array

OTHER_KIND = {
    "depth": "If they are photos or videos, they need a method such as grey-ldpp-dbn or lab-gabor.",
    "colour": "If they are depth frames, they need a method such as ldpp-dbn.",
}


@dataclass
class Loader:
    """A sample is one clip, however long: its faces are found in every frame, then resampled to ten."""

    read_depth: Callable[[Path], Iterable[Clip]] = read_clips
    on_unusable: Callable[[str], object] = print
    """Is told each sample that cannot be used, by name and with the cause."""
    finder: Finder = field(default_factory=Finder.load)
    unusable: list[str] = field(default_factory=list)
    causes: dict[Sample, str] = field(default_factory=dict)

    def faces(self, samples: Sequence[Sample], kind: FaceKind) -> Dataset:
        find = self._depth_faces if kind == "depth" else self._colour_faces
        return self._dataset(self._each(samples, find, "Finding faces"), f"as {kind} faces. {OTHER_KIND[kind]}")

    def against_rest(self, samples: Sequence[Sample], at_rest: Sequence[Sample]) -> Dataset:
        """Depth faces, each aligned to its person's resting face, which the data set holds too."""
        calm = defaultdict(list)
        for faces_mm, _, person in self._each(at_rest, self._depth_faces, "Finding resting faces"):
            calm[person].append(RestingFace(mean_face(faces_mm)))
        resting = {person: RestingFace.merge(faces) for person, faces in calm.items()}

        def find(sample: Sample) -> Floats:
            if sample.person not in resting:
                raise InputError(f"{sample.path}: {sample.person} has no usable resting face to read it against.")
            return self._depth_faces(sample, resting[sample.person])

        dataset = self._dataset(self._each(samples, find, "Aligning to resting faces"), "with a resting face.")
        return dataset.with_resting({person: face.face_mm for person, face in resting.items()})

    def _each(self, samples: Sequence[Sample], find: Callable[[Sample], Array], task: str) -> Iterator[LabelledClip]:
        for sample in track(samples, task):
            try:
                yield find(sample), sample.expression, sample.person
            except InputError as error:
                self.causes[sample] = str(error)
                if str(error) not in self.unusable:
                    self.unusable.append(str(error))
                    self.on_unusable(str(error))

    def _depth_faces(self, sample: Sample, resting: RestingFace | None = None) -> Floats:
        seen = (inspect(self.finder, clip, resting) for clip in self.read_depth(sample.path))
        return _joined(
            sample, [clip.reason or clip.status if clip.faces_mm is None else clip.faces_mm for clip in seen]
        )

    def _colour_faces(self, sample: Sample) -> Array:
        seen = map(find_colour_faces, read_colour_clips(sample.path))
        return _joined(sample, [clip.problem or clip.faces for clip in seen])

    @staticmethod
    def _dataset(clips: Iterable[LabelledClip], how: str) -> Dataset:
        if not (dataset := Dataset.of(clips)):
            raise InputError(f"No sample can be used {how}")
        return dataset


def kind_of(sample: Sample) -> FaceKind:
    """Whatever does not open as depth is taken for colour."""
    try:
        next(frames.read_frames(frame_files(sample.path, frames.SUFFIXES)[0]))
    except (InputError, OSError):
        return "colour"
    return "depth"


def _joined(sample: Sample, clips: list[Array | str]) -> Array:
    """Each clip is its faces, or why it has none."""
    if faces := [clip for clip in clips if not isinstance(clip, str)]:
        return np.concatenate(faces)
    raise InputError(f"{sample.path}: {str(clips[0]).replace('_', ' ')}.")

"""Whom a model learnt from, so that it is never scored on them. Its file holds digests, and no name."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from recognition.errors import InputError
from recognition.files import colour, frames
from recognition.files.folders import frame_files
from recognition.files.samples import Sample

DIGITS = 16


def digests(samples: Iterable[Sample]) -> tuple[str, ...]:
    """Of each person's name, and of each sample's middle file."""
    return tuple(sorted({digest for sample in samples for digest in (_of_name(sample), *_of_middle(sample))}))


def known_people(samples: Iterable[Sample], learnt_from: Collection[str]) -> list[str]:
    """Those with a name that it learnt from, or with a recording that it learnt from, even if renamed and trimmed."""
    known = set(learnt_from)
    return sorted({each.person for each in samples if known.intersection([_of_name(each), *_of_files(_files(each))])})


def copies(samples: Iterable[Sample]) -> Iterator[tuple[Sample, Sample]]:
    """Each sample that repeats an earlier one's recording, after that one."""
    firsts: dict[str, Sample] = {}
    for sample in samples:
        for digest in _of_middle(sample):
            if (first := firsts.setdefault(digest, sample)) != sample:
                yield first, sample


def _of_name(sample: Sample) -> str:
    return hashlib.sha256(sample.person.encode(errors="surrogateescape")).hexdigest()[:DIGITS]


def _of_middle(sample: Sample) -> Iterator[str]:
    files = _files(sample)
    return _of_files(files[len(files) // 2 :][:1])


def _of_files(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        with suppress(OSError), path.open("rb") as file:
            yield hashlib.file_digest(file, "sha256").hexdigest()[:DIGITS]


def _files(sample: Sample) -> list[Path]:
    try:
        return frame_files(sample.path, (*frames.SUFFIXES, *colour.PHOTOS, *colour.VIDEOS))
    except InputError:  # The loader reports a sample that cannot be opened.
        return []

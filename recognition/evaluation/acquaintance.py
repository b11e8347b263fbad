"""Whom a model learnt from, so that it is never scored on them. Its file holds digests, and no name."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from recognition.errors import InputError
from recognition.files import colour, frames
from recognition.files.folders import frame_files
from recognition.files.samples import Sample

DIGITS = 16


def digests(samples: Iterable[Sample]) -> tuple[str, ...]:
    return tuple(sorted({digest for sample in samples for digest in _digests(sample)}))


def known_people(samples: Iterable[Sample], learnt_from: Collection[str]) -> list[str]:
    """Those with a name that it learnt from, or with a recording that it learnt from under any name."""
    known = set(learnt_from)
    return sorted({sample.person for sample in samples if known.intersection(_digests(sample))})


def _digests(sample: Sample) -> Iterator[str]:
    yield hashlib.sha256(sample.person.encode(errors="surrogateescape")).hexdigest()[:DIGITS]
    with suppress(InputError, OSError):  # The loader reports a sample that cannot be opened.
        files = frame_files(sample.path, (*frames.SUFFIXES, *colour.PHOTOS, *colour.VIDEOS))
        with files[len(files) // 2].open("rb") as file:
            yield hashlib.file_digest(file, "sha256").hexdigest()[:DIGITS]

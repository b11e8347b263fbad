"""Decides what may leave the room: one person's head, and only when nobody else has been about."""

from collections.abc import Callable, Sequence, Sized
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Protocol

from devices.wire import HOLD_BACK, Sight
from recognition.clip import Clip
from recognition.faces.false_heads import FalseHead


class Survey(Protocol):
    """What the filter needs from `recognition`'s finder."""

    @property
    def people(self) -> int: ...

    @property
    def faces(self) -> Sized: ...

    def crop(self, clip: Clip) -> Clip: ...


class PrivacyFilter:
    """`memory` is a file that keeps when there was last company, so that a restart does not end the hold-back."""

    def __init__(self, survey: Callable[[Clip, Sequence[FalseHead] | None], Survey], memory: Path) -> None:
        self._survey = survey
        self._memory = memory
        self._company_at: datetime | None = None
        with suppress(OSError, ValueError):
            self._company_at = datetime.fromisoformat(memory.read_text())

    def judge(
        self, clip: Clip, at: datetime, false_heads: Sequence[FalseHead] | None = None
    ) -> tuple[Sight, Clip | None]:
        survey = self._survey(clip, false_heads)
        if survey.people > 1:
            self._remember_company(at)
        if survey.people == 0:
            return Sight.NOBODY, None
        if self._holds_back(at):
            return Sight.SEVERAL_PEOPLE, None
        if not survey.faces:
            return Sight.FACE_NOT_VISIBLE, None
        return Sight.FACE, survey.crop(clip)

    def _holds_back(self, at: datetime) -> bool:
        if self._company_at and self._company_at > at:  # The clock was set back between two runs.
            self._remember_company(at)
        return self._company_at is not None and at - self._company_at <= HOLD_BACK

    def _remember_company(self, at: datetime) -> None:
        self._company_at = at
        with suppress(OSError):  # A full disk must not stop the hold-back itself.
            self._memory.write_text(at.isoformat())

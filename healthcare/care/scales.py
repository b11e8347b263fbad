"""Pain scales. Staff give every score, and Mien's reading of the face has no part in one."""

from typing import NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

PAINAD_ITEMS = ("breathing", "voice", "face", "body", "consoling")
"""Each is scored 0 to 2 (Warden, Hurley and Volicer, 2003)."""
HIGHEST_OF_AN_ITEM, HIGHEST = 2, 10


class ScaleKind(TextChoices):
    PAINAD = "painad", _("PAINAD")
    SELF_REPORT = "self_report", _("Their own rating")
    OTHER = "other", _("Another scale")


class Scale(NamedTuple):
    """Two scores can be compared only if their scales are equal."""

    kind: str
    name: str = ""
    """Of another scale, as the home gave it."""
    highest: int = HIGHEST

    @property
    def title(self) -> str:
        return self.name or str(ScaleKind(self.kind).label)


PAINAD, SELF_REPORT = Scale(ScaleKind.PAINAD), Scale(ScaleKind.SELF_REPORT)


class Score(NamedTuple):
    scale: Scale
    total: int
    items: tuple[int, ...] = ()
    """PAINAD's, in the order of `PAINAD_ITEMS`."""

    @classmethod
    def of_painad(cls, *items: int) -> "Score":
        return cls(PAINAD, sum(items), items)

    @property
    def is_possible(self) -> bool:
        if self.scale != PAINAD:
            return not self.items and 0 <= self.total <= self.scale.highest
        are_scored = len(self.items) == len(PAINAD_ITEMS) and all(0 <= n <= HIGHEST_OF_AN_ITEM for n in self.items)
        return are_scored and self.total == sum(self.items)

    def __str__(self) -> str:
        facts = {"scale": self.scale.title, "score": self.total, "highest": self.scale.highest}
        return gettext("%(scale)s: %(score)d of %(highest)d") % facts

"""When an alert opens. The server, the preview of a sensitivity and the alert benchmark all decide with this."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from healthcare.alerts.evidence import FULL_WEIGHT, WEIGHED_OVER, Window
from healthcare.timeline.rules import SLOT


class Sensitivity(TextChoices):
    LOW = "low", _("Fewer alerts")
    STANDARD = "standard", _("Standard")
    HIGH = "high", _("More alerts")


class Word(TextChoices):
    """What staff can say that moves a resident's bar."""

    NO_DISTRESS = "no_distress"
    MISSED = "missed"
    RESET = "reset"


class Said(NamedTuple):
    at: datetime
    word: Word


@dataclass(frozen=True)
class Rule:
    negative_for: timedelta
    """Of plain distress. Faint distress weighs less, and so takes longer."""
    grimaces: int
    """How many make a burst."""
    highest_bar: int = 4
    lowest_bar: int = -1
    looks_back: timedelta = WEIGHED_OVER
    ends_unseen_after: timedelta = timedelta(minutes=30)
    quiet_after_closing: timedelta = timedelta(minutes=15)
    quiet_after_no_distress: timedelta = timedelta(minutes=60)

    @property
    def min_negative(self) -> int:
        return self.negative_for // SLOT


RULES = {
    Sensitivity.LOW: Rule(negative_for=timedelta(minutes=5), grimaces=7),
    Sensitivity.STANDARD: Rule(negative_for=timedelta(minutes=4), grimaces=5),
    Sensitivity.HIGH: Rule(negative_for=timedelta(minutes=2.5), grimaces=4, highest_bar=0),
}
RULE = RULES[Sensitivity.STANDARD]
LIKE_PAIN_FROM = 2 / 3
CLEARLY_STRONGER_BY = 1.5
"""In log-odds."""
WORD_COUNTS_FOR = timedelta(weeks=6)
VISIT_COUNTS_WITHIN = timedelta(minutes=30)
"""Someone who comes later may find calm because the distress is over, which casts no doubt on the alert."""


class LastAlert(NamedTuple):
    closed_at: datetime
    found_calm: Window | None = None
    """What had opened it, if staff then saw no distress."""


def bar_at(now: datetime, said: Sequence[Said], rule: Rule) -> int:
    """In steps from the usual. One miss undoes every rise, since a miss does more harm than a false alert."""
    bar = 0
    for at, word in said:
        if now - WORD_COUNTS_FOR < at <= now:
            moved = bar + 1 if word == Word.NO_DISTRESS else min(bar, 0) - 1 if word == Word.MISSED else 0
            bar = max(rule.lowest_bar, min(rule.highest_bar, moved))
    return bar


def is_held(window: Window, rule: Rule) -> bool:
    return window.weight >= rule.min_negative * FULL_WEIGHT


def is_sustained(window: Window, rule: Rule) -> bool:
    """Whether the evidence of distress has lasted, or keeps coming back."""
    return is_held(window, rule) or (window.ends_on_a_grimace and len(window.grimaces_at) >= rule.grimaces)


def looks_like_pain(window: Window) -> bool:
    """Whether to name the kind. One clip may take pain for another distress, so it takes most of them."""
    return window.pain > 0 and window.pain >= LIKE_PAIN_FROM * window.negative


def is_clearly_stronger(window: Window, than: Window) -> bool:
    became_pain = looks_like_pain(window) and not looks_like_pain(than)
    return became_pain or window.strength >= than.strength + CLEARLY_STRONGER_BY


def should_alert(now: datetime, window: Window, last: LastAlert | None, said: Sequence[Said], rule: Rule) -> bool:
    """`last` is the latest alert that was closed by now. Distress that staff have found since outweighs its calm."""
    if not is_sustained(window, rule) or (last and now < last.closed_at + rule.quiet_after_closing):
        return False
    if last and last.found_calm is not None and now < last.closed_at + rule.quiet_after_no_distress:
        was_found = any(word == Word.MISSED and last.closed_at <= at <= now for at, word in said)
        return was_found or is_clearly_stronger(window, than=last.found_calm)
    return True

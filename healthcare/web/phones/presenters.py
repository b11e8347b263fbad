from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Channel, Delivery, Target
from healthcare.delivery.problems import Problem
from healthcare.delivery.targets import latest_test
from healthcare.web.badge import Badge


@dataclass(frozen=True)
class PhoneStatus:
    target: Target

    @property
    def state(self) -> Badge:
        if self.target.failing_since:
            return Badge(_("Failing"), "alert", "warning")
        if self.target.answered_at:
            return Badge(_("Test answered"), "check", "good")
        return Badge(_("Needs a test"), "phone", "ask")

    @property
    def gets(self) -> str:
        target = self.target
        shared = {
            Level.CAREGIVERS: _("%(unit)s: alerts at once"),
            Level.SENIOR: _("%(unit)s: alerts with the senior"),
            Level.EVERY_UNIT: _("Alerts when every unit is called"),
        }
        parts = [shared[Level(target.level)] % {"unit": target.unit or _("Every unit")}] if target.level else []
        parts += [_("Alerts while %(name)s is on duty") % {"name": target.user.name}] if target.user else []
        return " · ".join([*parts, _("Faults")] if target.faults else parts)

    @property
    def is_subscribed(self) -> bool:
        """By its own browser, rather than added by an administrator."""
        return self.target.channel == Channel.PUSH

    @property
    def must_subscribe_again(self) -> bool:
        return self.target.error in (Problem.LAPSED, Problem.UNSUBSCRIBED, Problem.BLOCKED)

    @cached_property
    def test(self) -> Delivery | None:
        """The latest, until it is answered."""
        test, answered_at = latest_test(self.target), self.target.answered_at
        return None if test and answered_at and answered_at >= test.created_at else test


@dataclass(frozen=True)
class OwnPhones:
    """What the ward tells a caregiver about their own."""

    has_none: bool
    failing: list[Target]
    needs_a_test: bool


def own_phones_of(user: User) -> OwnPhones:
    phones = list(user.targets.order_by("pk"))
    return OwnPhones(
        has_none=not phones,
        failing=[phone for phone in phones if phone.failing_since],
        needs_a_test=any(phone.channel == Channel.PUSH and not phone.answered_at for phone in phones),
    )


def gaps_in(targets: Collection[Target]) -> list[str]:
    gaps = []
    if not Target.objects.proven().exists():
        gaps.append(_("Alerts reach no phone. Add one, send it a test, and answer that on the phone."))
    elif not any(target.level for target in targets):
        gaps.append(_("While nobody is on duty, alerts reach no phone. Add a shared one."))
    if targets and not any(target.faults for target in targets):
        gaps.append(_("Nobody is told when a sensor or Mien itself stops. Choose a phone for faults."))
    if urlsplit(settings.PUBLIC_ADDRESS).hostname in ("localhost", "127.0.0.1", "::1"):
        local = _(
            "Links in messages lead to %(address)s, which no phone can open. Start Mien with --lan, or set "
            "MIEN_PUBLIC_ADDRESS."
        )
        gaps.append(local % {"address": settings.PUBLIC_ADDRESS})
    return gaps

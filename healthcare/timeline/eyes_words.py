"""What the eyes say, in the words that screens and reports share. Mien sees closed eyes, and never sleep."""

from django.utils.translation import gettext as _

from healthcare.timeline import eyes
from healthcare.timeline.comparison import Comparison, Declined
from healthcare.timeline.ranges import Period, Range
from healthcare.timeline.rules import DAYTIME, SLOT
from healthcare.timeline.uncertainty import CONFIDENCE
from healthcare.timeline.words import clock_hours, duration, percent, points


def how_far_to_trust() -> str:
    """The model card's figures for real faces. They meet their aims, but come from few pictures."""
    return _(
        "In a small test on young adults, Mien could read the eyes in about 6 pictures of 10, and was right about "
        "9 times in 10 when it did. It has not been tested on real older people."
    )


def of_a_day(day: Period) -> str:
    tally = day.tally
    return _("The eyes were read for %(read)s, and were closed for %(share)s of that.") % {
        "read": duration(tally.eyes_read * SLOT),
        "share": percent(tally.eyes_closed / tally.eyes_read),
    }


def of_the_daytime(days: Range) -> str:
    read, closed = eyes.count_in(days.periods)
    if not read:
        return _("The eyes were not read by day (%(hours)s).") % {"hours": clock_hours(DAYTIME)}
    return _("By day (%(hours)s), the eyes were read for %(read)s, and were closed for %(share)s of that.") % {
        "hours": clock_hours(DAYTIME),
        "read": duration(read * SLOT),
        "share": percent(closed / read),
    }


def verdict(result: Comparison) -> str:
    if not result.is_clear:
        return _("Eyes closed: no clear difference")
    return _("Eyes closed more after") if result.difference > 0 else _("Eyes closed less after")


def before_and_after(result: Comparison) -> str:
    return _(
        "Over matching hours of the daytime (%(hours)s), the eyes were closed for %(before)s of the time they were "
        "read on %(days_before)d days before, and %(after)s on %(days_after)d days after. The difference is "
        "%(difference)s percentage points (%(confidence)s interval: %(low)s to %(high)s)."
    ) % {
        "hours": clock_hours(result.hours),
        "before": percent(result.before.share),
        "after": percent(result.after.share),
        "days_before": len(result.before.days),
        "days_after": len(result.after.days),
        "difference": points(result.difference),
        "confidence": percent(CONFIDENCE),
        "low": points(result.low),
        "high": points(result.high),
    }


def beside_distress(distress: Comparison, closed: Comparison | Declined) -> str:
    if isinstance(closed, Declined):
        return _("The eyes were read too little by day to compare them.")
    if not closed.is_clear:
        said = _("By day, the eyes were closed for %(before)s before and %(after)s after: no clear difference.")
    elif closed.difference < 0:
        said = _("By day, the eyes were closed less: %(before)s before, and %(after)s after.")
    elif distress.is_clear and distress.difference < 0:
        said = _(
            "But by day, the eyes were closed more: %(before)s before, and %(after)s after. "
            "They may be drowsier, and not only calmer."
        )
    else:
        said = _("By day, the eyes were closed more: %(before)s before, and %(after)s after. They may be drowsier.")
    return said % {"before": percent(closed.before.share), "after": percent(closed.after.share)}

"""What the numbers say, in the words that screens and reports share."""

from collections.abc import Iterable
from datetime import date, timedelta
from itertools import groupby

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from healthcare.home.formats import decimal, format_date, with_percent_sign
from healthcare.timeline import comparison, time_of_day, usual
from healthcare.timeline.comparison import Comparison, Declined, Why
from healthcare.timeline.ranges import Period
from healthcare.timeline.rules import ENOUGH_OF_A_DAY, SLOT
from healthcare.timeline.trends import Trend
from healthcare.timeline.uncertainty import CONFIDENCE
from recognition.reading import Status

# Distress comes first, so that in a chart it sits on the axis, where heights are easiest to compare.
MIX_WORDS = {
    "pain": gettext_lazy("Looked like pain"),
    "distress": gettext_lazy("Other distress"),
    "neutral": gettext_lazy("Looked neutral"),
    "happy": gettext_lazy("Looked happy"),
}
GAP_WORDS = {
    Status.UNREADABLE: gettext_lazy("Face unreadable"),
    Status.SEVERAL_PEOPLE: gettext_lazy("Someone else there"),
    Status.NO_FACE: gettext_lazy("Not in view"),
    Status.ERROR: gettext_lazy("Fault"),
}
SEEN_MUCH_LESS = 0.75


def duration(span: timedelta) -> str:
    """Rounded to the minute, but something is never rounded to nothing."""
    if timedelta() < span < timedelta(minutes=1):
        return _("under 1 min")
    hours, minutes = divmod(round(span / timedelta(minutes=1)), 60)
    if not hours:
        return _("%(minutes)d min") % {"minutes": minutes}
    if not minutes:
        return _("%(hours)d h") % {"hours": hours}
    return _("%(hours)d h %(minutes)d min") % {"hours": hours, "minutes": minutes}


def percent(share: float) -> str:
    """Whole, and something is never rounded to nothing."""
    return with_percent_sign("<1" if 0 < share <= 0.005 else f"{100 * share:.0f}")


def points(difference: float) -> str:
    """A difference of two shares, in percentage points, with its sign."""
    return decimal(f"{100 * difference:+z.1f}").replace("-", "\N{MINUS SIGN}")


def clock_hours(hours: Iterable[int]) -> str:
    """Runs of hours on the wall, as in 07:00-12:00, 14:00-20:00."""
    runs = ([hour for _index, hour in run] for _key, run in groupby(enumerate(hours), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]:02}:00\N{EN DASH}{run[-1] + 1:02}:00" for run in runs)


def what_was_read(period: Period, *, in_percent: bool = True) -> str:
    tally = period.tally
    values = {
        "read": duration(tally.readable * SLOT),
        "coverage": percent(period.coverage),
        "elapsed": duration(period.elapsed),
        "negative": duration(tally.negative * SLOT),
        "provisional": duration(tally.provisional * SLOT),
    }
    parts = []
    if tally.readable:
        parts.append(
            _("Mien read the face for %(read)s, %(coverage)s of the time.")
            if in_percent
            else _("Mien read the face for %(read)s out of %(elapsed)s.")
        )
        parts.append(
            _("It looked distressed for %(negative)s of that.") if tally.negative else _("It saw no distress.")
        )
    if tally.provisional:
        parts.append(_("Provisional readings, made without a resting face, cover %(provisional)s."))
    return " ".join(part % values for part in parts) or _(
        "The face was not read, so Mien cannot say how this time went."
    )


def against_the_usual(trend: Trend) -> str:
    total = trend.days.total
    if total.negative_share is None:
        return _("The face was not read, so there is nothing to compare.")
    whole = _("The face looked distressed for %(share)s of the time read.") % {"share": percent(total.negative_share)}
    if any(at > total.starts_at for at in trend.days.changes_of_method):
        whole += " " + _("That mixes readings from before and after a new resting face or model.")
    read = [day for day in trend.days.periods if day.tally.readable >= ENOUGH_OF_A_DAY]
    if not read:
        return f"{whole} {_('Under an hour a day was read, which is too little to compare with their usual.')}"
    if not (latest := trend.usual_on(read[-1].date)):
        missing = _("Their usual range is not known: it takes %(days)d days with the same resting face and model.")
        return f"{whole} {missing % {'days': usual.FEWEST_DAYS}}"
    values = {
        "low": percent(latest.band.low),
        "high": percent(latest.band.high),
        "first": _day(latest.baseline[0].date),
        "last": _day(latest.baseline[-1].date),
        "above": latest.days_above,
        "days": len(latest.days),
    }
    parts = [_("Their usual day is %(low)s to %(high)s, going by %(first)s to %(last)s.")]
    if len(trend.days.periods) > 1:
        parts.append(
            ngettext(
                "%(above)d of %(days)d days was above that; about one in ten would be by chance.",
                "%(above)d of %(days)d days were above that; about one in ten would be by chance.",
                latest.days_above,
            )
        )
    elif total.elapsed < total.ends_at - total.starts_at:
        parts.append(_("This is only part of a day, so go by the hours."))
    return " ".join([whole, *(part % values for part in parts)])


def time_of_the_day(days: time_of_day.DaysByHour) -> str:
    if (days.counts[0].sum(axis=1) >= ENOUGH_OF_A_DAY).sum() < time_of_day.FEWEST_DAYS:
        return _("Too few days were read to say whether distress keeps to a time of day.")
    always, run = time_of_day.what_stands_out(days)
    said = []
    if run:
        lately = _(
            "From %(first)s to %(last)s, the face looked distressed most from %(starts)02d:00 to %(ends)02d:00: "
            "%(share)s of the time read, against %(other)s at other hours. On the other days, those hours had %(else)s."
        )
        values = {"first": _day(run.first), "last": _day(run.last), "else": percent(run.share_on_other_days)}
        said.append(lately % (values | _hard_hours(run.hard)))
    if always:
        throughout = _(
            "Over all these days, the face looked distressed most from %(starts)02d:00 to %(ends)02d:00: "
            "%(share)s of the time read, against %(other)s at other hours."
        )
        said.append(throughout % _hard_hours(always))
    return " ".join(said) or _("No time of day stands out among the hours that were read.")


def _hard_hours(hard: time_of_day.HardHours) -> dict[str, object]:
    return {"starts": hard.starts, "ends": hard.ends, "share": percent(hard.share), "other": percent(hard.other_share)}


def verdict(result: Comparison | Declined) -> str:
    if isinstance(result, Declined):
        return _("Mien cannot compare these days")
    if not result.is_clear:
        return _("No clear difference")
    return _("Looked distressed more after") if result.difference > 0 else _("Looked distressed less after")


def before_and_after(result: Comparison | Declined) -> str:
    if isinstance(result, Declined):
        return _declined(result)
    return _(
        "Over matching hours, the face looked distressed for %(before)s of the time read on %(days_before)d days "
        "before %(pivot)s, and %(after)s on %(days_after)d days after. The difference is %(difference)s percentage "
        "points (%(confidence)s interval: %(low)s to %(high)s)."
    ) % {
        "pivot": _day(result.pivot),
        "before": percent(result.before.share),
        "after": percent(result.after.share),
        "days_before": len(result.before.days),
        "days_after": len(result.after.days),
        "difference": points(result.difference),
        "confidence": percent(CONFIDENCE),
        "low": points(result.low),
        "high": points(result.high),
    }


def matching_hours(result: Comparison) -> str:
    return _("Compared: %(hours)s. The face was read for %(before)s a day before, and %(after)s a day after.") % {
        "hours": clock_hours(result.hours),
        "before": duration(result.before.read_a_day),
        "after": duration(result.after.read_a_day),
    }


def cautions(result: Comparison | Declined) -> list[str]:
    said = [
        _(
            "Mien cannot tell calm from drowsy by the expression, and closed eyes are only a sign. "
            "After a sedating medicine, check that they are awake and engaged."
        ),
        _("A difference does not show its cause. Changes are often made after bad days, which may pass anyway."),
    ]
    if isinstance(result, Comparison):
        if result.after.read_a_day < SEEN_MUCH_LESS * result.before.read_a_day:
            said.insert(0, _("The face was read much less after. They may be sleeping more, or be elsewhere."))
        if not result.is_clear:
            said.append(
                _("No clear difference is not the same as no difference. More days make the interval narrower.")
            )
    return said


def _declined(declined: Declined) -> str:
    reasons = {
        Why.TOO_FEW_DAYS: _(
            "There is too little data. It takes %(needed)d days on each side with the face read for an hour or more. "
            "Days before: %(before)d. Days after: %(after)d."
        ),
        Why.HOURS_DIFFER: _(
            "The face was read at different hours before and after. It takes %(needed)d days on each side with an "
            "hour or more at matching times. Days before: %(before)d. Days after: %(after)d."
        ),
        Why.RESTING_FACE_CHANGED: _(
            "The resting face was taken again on %(changed)s. That changes the readings even if the resident has not."
        ),
        Why.MODEL_CHANGED: _(
            "The model changed by %(changed)s. That changes the readings even if the resident has not."
        ),
    }
    return reasons[declined.why] % {
        "needed": comparison.FEWEST_DAYS,
        "before": declined.days_before,
        "after": declined.days_after,
        "changed": declined.changed_on and _day(declined.changed_on),
    }


def _day(day: date) -> str:
    return format_date(day, "j M Y")

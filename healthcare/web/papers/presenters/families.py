"""The papers for residents, families and visitors. What they say of privacy must agree with the privacy page."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from healthcare.exports.report.fonts import own_words
from healthcare.home.formats import format_date
from healthcare.home.models import Home
from healthcare.residents.models import Stay
from healthcare.residents.rules import PAUSE_LASTS
from healthcare.web.papers.presenters.heading import heading
from healthcare.web.residents.forms.consent import ConsentForm

Paper = dict[str, Any]


def leaflet(home: Home, trial_until: datetime | None) -> Paper:
    lead = _(
        "Some people cannot call, or say that something hurts. If you agree, we put a small sensor by your chair or "
        "bed. It tells our staff when you have looked distressed for a while, so that someone comes to see you."
    )
    sections = {
        _("What it does"): [
            _what_is_measured(),
            _("It is not for visitors or staff. While it sees two people, it reads nobody."),
            *_while_on_trial(trial_until),
        ],
        _("What it cannot do"): [
            _it_can_be_wrong(),
            _("It sees you only at that chair or bed. It does not know what you feel, and it diagnoses nothing."),
        ],
        _("What is kept"): [_what_becomes_of_the_face(), _what_is_recorded(), _for_how_long(home)],
        _("Who sees it"): [_who_sees_the_record(), _what_an_alert_tells()],
        _("It is your choice"): [
            _("Nothing is measured until you, or someone who may decide for you, and any room-mate have agreed."),
            _you_can_stop(),
            _("You can ask for a copy of your record, and to know who has seen it."),
        ],
    }
    questions = {"title": _("Questions"), "blanks": [[(_("Whom to ask"), ""), (_("Telephone"), "")]]}
    listed = [{"title": title, "points": points} for title, points in sections.items()]
    return _sheet(home, _("About the Mien sensor"), lead, [*listed, questions])


def consent_form(home: Home, stay: Stay | None, trial_until: datetime | None) -> Paper:
    """Its questions are those of the page on which the answers are recorded."""
    fields = ConsentForm().fields

    def question(name: str) -> Paper:
        field = fields[name]
        assert isinstance(field, forms.ChoiceField)
        return {"title": str(field.label), "ticks": [str(label) for _value, label in field.widget.choices]}

    def blanks(*names: str) -> list[tuple[str, str]]:
        return [(str(fields[name].label), "") for name in names]

    name, room = (own_words(each) for each in (stay.resident.name, stay.where)) if stay else ("", "")
    explained = [
        _what_is_measured(),
        _what_becomes_of_the_face(),
        _what_is_recorded(),
        _for_how_long(home),
        _who_sees_the_record(),
        _what_an_alert_tells(),
        _it_can_be_wrong(),
        *_while_on_trial(trial_until),
        _you_can_stop(),
    ]
    signatures = [(_("Signature of the person who agrees"), ""), (_("Explained by (name and signature)"), "")]
    sections: list[Paper] = [
        {"title": _("Resident"), "blanks": [[(_("Name"), name), (_("Room"), room)]]},
        {"title": _("What you should know"), "points": explained},
        question("scope"),
        question("giver") | {"blanks": [blanks("proxy_name", "proxy_authority")]},
        {"title": _("Dates and signatures"), "blanks": [blanks("since", "review_on"), signatures]},
    ]
    lead = _("Mien tells our staff when you have looked distressed for a while. Sign only if you agree.")
    return _sheet(home, _("Consent to a Mien sensor"), lead, sections)


def door_sign(home: Home) -> Paper:
    """It hangs in a corridor, so it says nothing of who lives in the room, or of how they are."""
    return heading(home, _("This room has a Mien sensor")) | {
        "lead": _("It measures the shape of the resident's face. It takes no colour picture and no sound."),
        "points": [
            _("It also measures anyone else in its view, to count the people."),
            _("It is not for visitors or staff. While it sees two people, it reads nobody."),
            _("Please do not sit alone in the resident's chair or bed. It would take you for them."),
            _("For personal care or a private visit, any member of staff can pause it."),
        ],
    }


def _sheet(home: Home, title: str, lead: str, sections: list[Paper]) -> Paper:
    made = _("As at %(day)s") % {"day": format_date(timezone.localdate(), "j F Y")}
    return heading(home, title) | {"lead": lead, "sections": sections, "made": made}


def _what_is_measured() -> str:
    return _("A sensor measures the shape of your face for a second in every ten. It takes no colour picture or sound.")


def _what_becomes_of_the_face() -> str:
    return _(
        "The shape of your face could identify you. Nobody looks at it, and it is deleted once it is read. "
        "One sample of your face at rest is kept until you withdraw or leave."
    )


def _what_is_recorded() -> str:
    return _(
        "Your record holds your expressions, and whether your eyes were closed, you were in view or someone else was "
        "there. It also holds your details and conditions, alerts, and the staff's notes, pain scores and actions."
    )


def _who_sees_the_record() -> str:
    return _(
        "Your unit's caregivers and clinicians see your record, and can make copies, such as for a doctor or an "
        "inspector. Administrators see your details and your consent. Mien logs who opens it."
    )


def _what_an_alert_tells() -> str:
    return _(
        "Wall screens and messages to phones give your room, and never your name. "
        "The messages may pass through another company's service."
    )


def _while_on_trial(until: datetime | None) -> list[str]:
    """`until` is the midnight after the trial's last day."""
    if not until:
        return []
    last_day = format_date(timezone.localtime(until - timedelta(seconds=1)), "j F Y")
    return [_("We are still trying it out. Until %(day)s, it calls nobody.") % {"day": last_day}]


def _for_how_long(home: Home) -> str:
    detail = _("We have set no time limit for the detailed readings.")
    if days := home.detail_days:
        detail = ngettext(
            "The detailed readings are deleted after %(days)d day.",
            "The detailed readings are deleted after %(days)d days.",
            days,
        ) % {"days": days}
    record = _("The rest is kept until we erase it, also after you leave.")
    if days := home.discharged_days:
        record = ngettext(
            "Your record is erased %(days)d day after you leave.",
            "Your record is erased %(days)d days after you leave.",
            days,
        ) % {"days": days}
    return " ".join([detail, record, _("Backups and copies may be kept for longer.")])


def _it_can_be_wrong() -> str:
    return _(
        "It can miss distress, and it can be wrong. Its accuracy has not been measured on real older people. "
        "It is not a call bell, and does not notice falls."
    )


def _you_can_stop() -> str:
    return _(
        "Any member of staff can pause it for %(minutes)d minutes. You can ask for quiet hours, or say no at any "
        "time. Your care goes on either way. Saying no does not erase your record, but you can ask for that too."
    ) % {"minutes": PAUSE_LASTS // timedelta(minutes=1)}

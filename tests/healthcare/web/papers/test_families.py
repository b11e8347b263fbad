from datetime import timedelta

import pypdfium2
import pytest
from django.urls import reverse
from django.utils import timezone

from healthcare.accounts.languages import choose_language
from healthcare.exports.report.pdf import typeset
from healthcare.home.models import Home
from healthcare.home.services import set_retention
from healthcare.web.papers.presenters import families
from healthcare.web.residents.forms.consent import ConsentForm
from tests.healthcare.exports.test_report import words_of

MARKUP = "Ada #pagebreak() *Berg*"


def the_one_page(pdf):
    assert len(pypdfium2.PdfDocument(pdf)) == 1
    return words_of(pdf)


def longer(part):
    """By half, which is more than German or French needs."""
    if isinstance(part, dict):
        return {key: each if key == "language" else longer(each) for key, each in part.items()}
    return (part and f"{part} {part[: len(part) // 2]}") if isinstance(part, str) else [longer(each) for each in part]


def test_the_leaflet_gives_the_homes_own_periods_and_promises_none_that_is_not_set(ward):
    assert "they say that there is no limit" in ward.caregiver.sees("papers")
    assert "We have set no time limit for the detailed readings" in str(families.leaflet(ward.home, None))
    set_retention(ward.home, detail_days=60, discharged_days=365)
    assert "no limit" not in ward.caregiver.sees("papers")
    words = the_one_page(ward.caregiver.get("leaflet").content)
    assert "Linden House" in words
    assert "deleted after 60 days. Your record is erased 365 days after you leave." in words
    assert ("calls nobody" in words, "Simulated" in words) == (False, False)


def test_the_consent_form_asks_all_that_mien_records_and_a_name_stays_text(ward):
    ada = ward.admit(MARKUP, consent=False)
    form = ward.clinician.get("own-consent-form", ada.pk)
    words = the_one_page(form.content)
    for field in ConsentForm().fields.values():
        assert all(str(each) in words for each in (field.label, *dict(getattr(field, "choices", ())).values()))
    assert (MARKUP in words, "Room 1" in words, "Ada" in form["Content-Disposition"]) == (True, True, False)
    assert "Clive Viewed the stay and consent" in ward.administrator.sees("audit", resident=ada.pk)


@pytest.mark.parametrize("paper", ["leaflet", "consent-form", "door-sign"])
def test_a_paper_is_in_the_language_that_was_chosen_for_it_or_else_in_the_homes(ward, paper):
    Home.objects.update(language="de")
    choose_language(ward.caregiver.user, "en-gb")
    assert f'{reverse(paper)}?language=fr"' in ward.caregiver.get("papers", language="fr").text
    assert "capteur Mien" in the_one_page(ward.caregiver.get(paper, language="fr").content)
    assert "Farbbild" in the_one_page(ward.caregiver.get(paper, language="../xx").content)


@pytest.mark.parametrize("paper", ["leaflet", "consent form", "door sign"])
def test_a_paper_stays_on_one_page_in_a_wordier_language(ward, paper):
    ward.home.simulated, ward.home.name = True, "The Linden House Home for Older People " * 2
    trial_until = timezone.now() + timedelta(days=3)
    template, contents = {
        "leaflet": ("sheet", families.leaflet(ward.home, trial_until)),
        "consent form": ("sheet", families.consent_form(ward.home, None, trial_until)),
        "door sign": ("sign", families.door_sign(ward.home)),
    }[paper]
    words = the_one_page(typeset(f"papers/{template}.typ", longer(contents)))
    for told in ("Until 15 January 2027, it calls nobody", "see your record", "another company", "does not erase"):
        assert (told in words) == (paper != "door sign")
    assert "Simulated home" in words

"""A German home, in which Fleur reads French."""

import json

import pytest
from django.core import mail
from django.core.cache import cache
from django.db import OperationalError
from django.test import Client
from django.urls import reverse
from pypdfium2 import PdfDocument

from healthcare.accounts import links
from healthcare.accounts.mail import send_link
from healthcare.accounts.models import Role, User
from healthcare.audit.models import Action, Entry
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Target
from healthcare.delivery.problems import Problem
from healthcare.faults import services as faults
from healthcare.faults.models import FaultKind
from healthcare.home.models import Home
from healthcare.sensors.models import Screen
from healthcare.sensors.screens import save_screen
from healthcare.sensors.services import offer_pairing
from tests.healthcare.calling import distressed
from tests.healthcare.exports.desk import Desk
from tests.healthcare.story import text_of


def chooses(staff, language):
    page = staff.post("language", language=language)
    staff.user.refresh_from_db()
    return text_of(page)


def home_speaks(ward, language):
    ward.administrator.post("home", name="Linden House", time_zone="Europe/Oslo", language=language)


def test_pages_are_in_the_homes_language_until_a_person_chooses_their_own(ward, ada):
    fleur = ward.hire("Fleur", Role.CAREGIVER)
    assert "Room 1" in fleur.sees("ward")
    home_speaks(ward, "de")
    assert "Zimmer 1" in fleur.sees("ward")
    assert "Votre langue est enregistrée." in chooses(fleur, "fr")
    assert ("Chambre 1" in fleur.sees("ward"), "Zimmer 1" in ward.caregiver.sees("ward")) == (True, True)
    assert "Introuvable" in text_of(fleur.browser.get("/nowhere/"))
    assert "Passwort" in text_of(Client(headers={"Accept-Language": "fr"}).get("/sign-in/"))

    screen = save_screen(Screen(name="Station"), [ward.unit])
    (wall := Client()).post("/wall/", {"code": offer_pairing(screen)})
    wall.force_login(fleur.user)
    assert "Keine offenen Alarme" in text_of(wall.get("/wall/"))

    assert "pas cette langue" in chooses(fleur, "xx")
    assert "Ihre Sprache ist gespeichert." in chooses(fleur, "")
    User.objects.update(language="gone")
    assert "Zimmer 1" in fleur.sees("ward")


def test_until_the_home_is_set_up_the_browser_decides(empty):
    page = Client(headers={"Accept-Language": "fr-CH, en;q=0.5"}).get(f"/welcome/{links.issue(None)}/")
    assert "Bienvenue dans Mien" in page.text
    assert '<html lang="en-gb">' in Client(headers={"Accept-Language": "ja"}).get("/sign-in/").text


def test_without_a_database_a_page_is_in_the_language_that_the_home_last_had(ward, monkeypatch):
    def fail():
        raise OperationalError

    home_speaks(ward, "de")
    monkeypatch.setattr(Home.objects, "first", fail)
    assert "Mien beobachtet nicht" in Client().get("/sign-in/").text
    cache.clear()
    assert "Mien is not watching" in Client().get("/sign-in/").text


def test_messages_are_in_their_recipients_language(ward, ada, phones):
    home_speaks(ward, "de")
    fleur = phones.caregiver("Fleur")
    chooses(fleur, "fr")
    phones.add("shared", level=Level.CAREGIVERS)
    Target.objects.update(faults=True)
    distressed(ada)
    faults.keep([faults.FaultKey(FaultKind.SCHEDULER)])
    phones.send()
    fleur.user.email = "Fleur@home.test"
    send_link(fleur.user, "https://mien.test/")
    assert sorted(
        (each.to[0].partition("@")[0], " ".join(each.body.splitlines()[0].split())) for each in mail.outbox
    ) == [
        ("Fleur", "Bonjour Fleur,"),
        ("Fleur", "Le planificateur de Mien s\N{RIGHT SINGLE QUOTATION MARK}est arrêté."),
        ("Fleur", "Merci d\N{RIGHT SINGLE QUOTATION MARK}aller voir : Chambre 1, Garden."),
        ("shared", "Bitte gehen Sie zu Zimmer 1, Garden."),
        ("shared", "Der Zeitplaner von Mien ist ausgefallen."),
    ]


def test_what_is_stored_is_english_and_is_read_in_the_readers_language(ward, ada, phones):
    home_speaks(ward, "de")
    administrator = ward.administrator
    administrator.post("retention", detail_days=90)
    administrator.post("home-sensitivity", sensitivity="standard")
    administrator.post("pilot", last_day="2027-02-01", by_day=2, by_night=1)
    administrator.post("details", ada.pk, name="Ada Berg", born_on="1938-03-04")
    administrator.post("invite", name="Ivo", username="ivo", **{f"unit_{ward.unit.pk}": ["caregiver", "clinician"]})
    stored, shown = dict(Entry.objects.order_by("pk").values_list("action", "detail")), administrator.sees("audit")
    for action, english, german in [
        (Action.CHANGED_RETENTION, "after discharge: no limit", "nach dem Auszug in Tagen: unbegrenzt"),
        (Action.CHANGED_SENSITIVITY, "Standard; no silent trial", "Standard; kein stiller Probebetrieb"),
        (Action.PLANNED_PILOT, "a shift: 2 by day, 1 by night", "je Schicht: 2 am Tag, 1 in der Nacht"),
        (Action.CHANGED_DETAILS, "date of birth", "Geburtsdatum"),
        (
            Action.INVITED,
            "ivo: caregiver in Garden, clinician in",
            "ivo: Pflegekraft in Garden, klinische Fachkraft in",
        ),
    ]:
        assert (english in stored[action], german in shown) == (True, True), action

    phone = phones.add("shared", faults=True)
    for error, german in [
        (Problem.STATUS.with_detail(500), "mit Fehler 500"),
        (Problem.TIMED_OUT, "rechtzeitig"),
    ]:
        Target.objects.update(error=error, failing_since=Entry.objects.last().at)
        assert german in administrator.sees("target", phone.pk)


@pytest.mark.parametrize(
    ("language", "title", "day"),
    [("de", "Bericht für eine Fallbesprechung", "12. Jan. 2027"), ("fr", "Rapport pour une réunion", "12 jan. 2027")],
)
def test_charts_and_reports_follow_the_reader_and_files_for_programs_do_not(ward, ada, language, title, day):
    def for_programs():
        sheets = {sheet.title: list(sheet.values) for sheet in desk.workbook(ada)}
        table = desk.asks_for("csv", ada, "alerts").getvalue()
        refusal = program.get("days", first="never").json()
        return sheets, table, desk.bundle(ada), program.get("alerts").json(), refusal

    ada.has_shown("sad", minutes=10)
    desk = Desk(ward)
    program = desk.makes_a_token()
    in_english = for_programs()
    home_speaks(ward, "de")
    chooses(ward.clinician, language)
    assert for_programs() == in_english

    report = " ".join(page.get_textpage().get_text_range() for page in PdfDocument(desk.report(ada)))
    assert (title in report, day in report, "the " in report) == (True, True, False)
    page = ward.clinician.get("resident", ada.pk, view="week")
    frame = json.loads(page.text.partition('id="frame" type="application/json">')[2].partition("</script>")[0])
    assert (frame["labels"][-1], frame["layout"]["separators"]) == (day.removesuffix(" 2027"), ",")


def test_the_service_worker_speaks_the_homes_language(ward):
    Home.objects.update(language="de")
    script = Client().get(reverse("service-worker")).text
    assert ("Öffnen Sie Mien" in script, "Keine Verbindung zu Mien." in script) == (True, True)

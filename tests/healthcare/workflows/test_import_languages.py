"""German and French lists. The import knows their words whichever language its user reads."""

from datetime import date

import pytest
from django.utils import translation
from django.utils.dates import MONTHS, MONTHS_AP

from healthcare.home.models import Room
from healthcare.home.services import add_rooms
from healthcare.residents.models import Resident
from healthcare.workflows.importing import presence
from healthcare.workflows.importing.columns import Meaning, meaning_of
from healthcare.workflows.importing.dates import read_date
from tests.healthcare.workflows.lists import imported

GERMAN = """Name;Vorname;Wohnbereich;Zimmer-Nr.;Geb.-Datum;Einzug;Status;Verstorben
Frei;Anna;Garden;Zimmer 21;4. März 1938;25.03.2025;Kurzzeitpflege;nein
nicht belegt;;Garden;22;;;;
Zimmer;Jörg;Garden;23;1935-07-09;;im Krankenhaus;
Roth;Karl;Garden;24;1931-01-02;;ausgezogen am 3. Okt. 2026;
Weber;Ute;Garden;25;1930-01-02;;;ja
Gesamt: 4;;;;;;;
"""
FRENCH = """NOM;PRENOM;Unité de vie;N° de chambre;Né(e) le;Date d'entrée;Statut;Décès
Frei;Anna;Garden;Chambre 21;4 mars 1938;1er août 2025;Présente;non
Lit libre;;Garden;22;;;;
Zimmer;Jörg;Garden;23;1935-07-09;;Hospitalisé;
Roux;Charles;Garden;24;1931-01-02;;Sorti(e) le 3 févr. 2026;
Petit (décédée);Odile;Garden;25;1930-01-02;;;
Total;;;;;;;
"""


@pytest.mark.parametrize("residents", [GERMAN, FRENCH], ids=["German", "French"])
def test_a_list_admits_those_who_live_here(ward, residents):
    add_rooms(ward.unit, ["Zimmer 21"], berths=1)
    assert imported(residents).faulty == []
    admitted = Resident.objects.order_by("name").values_list("name", "born_on")
    assert list(admitted) == [("Anna Frei", date(1938, 3, 4)), ("Jörg Zimmer", date(1935, 7, 9))]
    assert set(Room.objects.values_list("name", flat=True)) == {"Zimmer 21", "23"}


def test_beside_first_names_a_column_headed_name_may_hold_the_whole(ward):
    imported('Name,First name,Unit,Room\n"Berg, Ada",Ada,Garden,1\nDahl,Bo,Garden,2\n,Cy,Garden,3')
    assert set(Resident.objects.values_list("name", flat=True)) == {"Berg, Ada", "Bo Dahl", "Cy"}


@pytest.mark.parametrize("name", ["Anna Frei", "Frei, Anna", "Hans Zimmer", "Jo Corbett", "Maria Sorti", "Luc Lit"])
def test_a_surname_is_not_taken_for_a_word(name):
    checks = (presence.is_an_empty_bed, presence.may_be_no_name, presence.is_marked_as_gone, presence.is_a_total)
    assert [check.__name__ for check in checks if check(name)] == []


@pytest.mark.parametrize("language", ["de", "fr"])
def test_it_knows_the_headings_that_its_page_asks_for_and_the_months(language):
    english = ["Name, Unit, Room", "Bed, Admitted, Date of birth, Reference, Conditions, Discharged, Status"]
    with translation.override(language):
        asked = ", ".join(map(translation.gettext, english))
        days = [f"3 {names[month]} 2026" for names in (MONTHS, MONTHS_AP) for month in range(1, 13)]
    meanings = [meaning_of(heading) for heading in asked.split(",")]
    assert meanings == [meaning_of(heading) for heading in ", ".join(english).split(",")]
    assert Meaning.IGNORED not in meanings
    assert [read_date(day) for day in days] == 2 * [date(2026, month, 3) for month in range(1, 13)]

"""Whether a row is someone whom Mien, or an earlier row, already has."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from healthcare.residents.models import Stay


@dataclass(frozen=True)
class Person:
    name: str
    born: date | None
    reference: str
    source: Stay | int
    """Their latest stay, or the number of their row."""


class People:
    """A reference decides. Without one on both sides, the same name is the same person unless births differ."""

    def __init__(self) -> None:
        self._by_reference: dict[str, Person] = {}
        self._by_name: defaultdict[str, list[Person]] = defaultdict(list)

    def add(self, person: Person) -> None:
        self._by_name[name_key(person.name)].append(person)
        if person.reference:
            self._by_reference[_reference_key(person.reference)] = person

    def find(self, person: Person) -> Person | None:
        if person.reference and (same := self._by_reference.get(_reference_key(person.reference))):
            return same
        for other in self._by_name[name_key(person.name)]:
            births_differ = person.born and other.born and person.born != other.born
            if not births_differ and not (person.reference and other.reference):
                return other
        return None


def name_key(name: str) -> str:
    """The same for "Berg, Ada" and "ADA BERG", and for either kind of apostrophe."""
    return " ".join(sorted(name.casefold().replace(",", " ").replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split()))


def _reference_key(reference: str) -> str:
    """A spreadsheet drops leading zeros when it saves a file again."""
    return reference.casefold().lstrip("0")

"""Whether a row is someone whom Mien, or an earlier row, already has."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher
from functools import cached_property

from healthcare.residents.models import Stay
from healthcare.workflows.importing.spelling import without_accents

NAMES_ARE_ALIKE_FROM = 0.85
MOST_BORN_ON_ONE_DAY = 20
"""More share a date that stands for "not known", and comparing each pair of those would take minutes."""

_PLAIN = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "\N{LATIN SMALL LETTER DOTLESS I}": "i"}
    | dict.fromkeys("'\N{RIGHT SINGLE QUOTATION MARK}", "")
    | dict.fromkeys(",.-", " ")
)


@dataclass(frozen=True)
class Person:
    name: str
    born: date | None
    reference: str
    source: Stay | int
    """Their latest stay, or the number of their row."""

    @cached_property
    def plain_name(self) -> str:
        """The same for "Núñez, María" and "Maria Nunez"."""
        return _sorted_words(without_accents(self.name.casefold()).translate(_PLAIN))

    def is_surely(self, other: "Person") -> bool:
        """Of two that `People.find` has matched. Accents may differ if a birth or a reference bears the match out."""
        if (self.born and other.born) or (self.reference and other.reference):
            return self.plain_name == other.plain_name
        return _spelling(self.name) == _spelling(other.name)


class People:
    """A reference decides. Without one on both sides, the same name may be the same person unless births differ.

    So may a name that is nearly the same, with the same date of birth.
    """

    def __init__(self) -> None:
        self._by_reference: dict[str, Person] = {}
        self._by_name: defaultdict[str, list[Person]] = defaultdict(list)
        self._by_birth: defaultdict[date | None, list[Person]] = defaultdict(list)

    def add(self, person: Person) -> None:
        self._by_name[person.plain_name].append(person)
        if person.born:
            self._by_birth[person.born].append(person)
        if person.reference:
            self._by_reference[_reference_key(person.reference)] = person

    def find(self, person: Person) -> Person | None:
        if person.reference and (same := self._by_reference.get(_reference_key(person.reference))):
            return same
        for other in [*self._by_name[person.plain_name], *self._by_birth[person.born][:MOST_BORN_ON_ONE_DAY]]:
            births_differ = person.born and other.born and person.born != other.born
            if not births_differ and not (person.reference and other.reference) and _are_alike(person, other):
                return other
        return None


def _are_alike(one: Person, other: Person) -> bool:
    """A middle name more or less, or a letter or two."""
    fewer, more = sorted((set(each.plain_name.split()) for each in (one, other)), key=len)
    letters = SequenceMatcher(None, one.plain_name, other.plain_name)
    return fewer <= more or letters.ratio() >= NAMES_ARE_ALIKE_FROM


def _spelling(name: str) -> str:
    """The same for "Berg, Ada" and "ADA BERG", and for either kind of apostrophe."""
    return _sorted_words(name.casefold().replace(",", " ").replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))


def _sorted_words(text: str) -> str:
    return " ".join(sorted(text.split()))


def _reference_key(reference: str) -> str:
    """A spreadsheet drops leading zeros when it saves a file again."""
    return reference.casefold().lstrip("0")

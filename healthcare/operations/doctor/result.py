from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    OK = "ok"
    WARN = "warn"
    WRONG = "WRONG"


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    what: str
    remedy: str = ""


Results = Iterator[Result]


def ok(what: str) -> Result:
    return Result(Verdict.OK, what)


def warn(what: str, remedy: str) -> Result:
    """Mien watches and calls in spite of it."""
    return Result(Verdict.WARN, what, remedy)


def wrong(what: str, remedy: str) -> Result:
    return Result(Verdict.WRONG, what, remedy)


def first_line(error: BaseException) -> str:
    return str(error).partition("\n")[0].rstrip(".")

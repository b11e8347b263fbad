"""CSV that a spreadsheet opens correctly."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

ROWS_PER_CHUNK = 2000
_BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel reads UTF-8 as the local code page.
_FORMULA_STARTS = ("=", "+", "-", "@")


def as_text(value: str) -> str:
    """Keep a spreadsheet from running someone's words as a formula."""
    return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value


def stream(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    yield _BYTE_ORDER_MARK
    remaining = iter(rows)
    while chunk := list(islice(remaining, ROWS_PER_CHUNK)):
        text = io.StringIO()
        csv.writer(text).writerows(chunk)
        yield text.getvalue()

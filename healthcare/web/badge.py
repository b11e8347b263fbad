from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True, eq=False)
class Badge:
    """A state is always a word, an icon (from icons.svg) and a colour (from mien.css) together.

    Badges are compared by identity. Comparing their words would translate them each time.
    """

    word: "StrOrPromise"
    icon: str
    tone: Literal["alarm", "warning", "good", "ask", "unseen", "off"]

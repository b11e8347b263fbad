"""A report is printed in the colours of the screens' light scheme, which the style sheet defines."""

import re
from functools import cache
from pathlib import Path

import numpy as np
from django.contrib.staticfiles import finders

from healthcare.timeline.series import HEAT_STOPS


@cache
def colour(variable: str) -> str:
    """The light scheme comes first in the file."""
    sheet = Path(str(finders.find("mien/mien.css"))).read_text(encoding="utf-8")
    first: str = re.findall(rf"--{variable}: (#\w{{6}});", sheet)[0]
    return first


@cache
def heat(percent: float) -> str:
    stops = [bytes.fromhex(colour(f"heat-{index}")[1:]) for index in range(len(HEAT_STOPS))]
    mixed = (round(np.interp(percent / 100, HEAT_STOPS, channel)) for channel in zip(*stops, strict=True))
    return f"#{bytes(mixed).hex()}"

"""What is wrong with a room's equipment, even while it works."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.metadata import version
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _
from packaging.version import InvalidVersion, Version

from healthcare.sensors.models import Sensor
from healthcare.web.badge import Badge

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

REPLAYING = Badge(_("Replayed files, not live"), "alert", "warning")
SLOW_USB = Badge(_("Slow USB"), "alert", "warning")
OLD_AGENT = Badge(_("Agent needs an update"), "clock", "warning")


def warnings_about(sensor: Sensor) -> Iterator[tuple[Badge, "StrOrPromise"]]:
    """Each with what it means, or what to do."""
    if sensor.replays_files:
        yield REPLAYING, _("It does not see the room. What its files show is stored as the resident's own.")
    if sensor.usb.startswith(("1", "2")):
        yield SLOW_USB, _("On USB 2 it gives a coarser picture. Use a USB 3 port and cable.")
    if is_older_than_the_server(sensor.agent_version):
        yield OLD_AGENT, _("The room runs an older version of Mien than the server. Update the room's computer.")


@lru_cache(maxsize=32)
def is_older_than_the_server(agent_version: str) -> bool:
    try:
        return Version(agent_version) < Version(version("mien"))
    except InvalidVersion:
        return False


def noting_a_replay(sensors: Iterable[Sensor], words: str) -> str:
    """For the line under a resident's state."""
    if not any(sensor.replays_files for sensor in sensors):
        return words
    return f"{REPLAYING.word} · {words}" if words else str(REPLAYING.word)

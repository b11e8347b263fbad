import pytest

from tests.devices.room import Room


@pytest.fixture
def room(tmp_path):
    """A room whose agent has just been given its first permission."""
    room = Room(tmp_path)
    room.run(seconds=10)
    return room

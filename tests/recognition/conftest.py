import numpy as np
import pytest

from recognition.faces.finder import Finder
from recognition.pipeline import Reader
from recognition.simulation.studio import HELD_OUT, Studio


@pytest.fixture(scope="session")
def studio(shared_data):
    return Studio.open(shared_data / "ict-facekit", anny=False)


@pytest.fixture(scope="session")
def elder(studio):
    return studio.person(HELD_OUT + 3, elder=True)


@pytest.fixture(scope="session")
def finder():
    return Finder.load()


@pytest.fixture(scope="session")
def reader():
    return Reader.load()


@pytest.fixture
def rng():
    return np.random.default_rng(0)

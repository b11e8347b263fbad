import pytest

from recognition.simulation import ict_facekit


@pytest.fixture
def face_model(shared_data, studio, monkeypatch):
    """Its folder. Parsing that takes seconds, so a command gets the model that this run has parsed already."""
    folder, load = (shared_data / "ict-facekit").resolve(), ict_facekit.load
    monkeypatch.setattr(ict_facekit, "load", lambda at: studio.face_models[0] if at.resolve() == folder else load(at))
    return folder

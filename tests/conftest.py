import gc
from pathlib import Path

import pytest
from hypothesis import settings

from harness.data import DATA
from tests.needs import missing

gc.set_threshold(50_000)  # At the usual 700, it keeps walking the objects of Django and PyTorch.
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_data() -> Path:
    """The folder of real recordings, which are not the project's to redistribute."""
    if not DATA.is_dir():
        missing(f"the test data in {DATA} (docs/contributing/development.md lists its sources)")
    return DATA

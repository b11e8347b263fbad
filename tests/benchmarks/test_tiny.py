"""Each benchmark still runs to its end. Its figures at this size mean nothing, so only counts are checked."""

import json
import subprocess
import sys

import pytest

from benchmarks.__main__ import names
from harness.installation import THIS_VERSION
from tests import needs

COUNTS = {
    "agent": {"kills_and_outages": 4, "clips_lost": 0, "clips_duplicated": 0},
    "end_to_end": {"clips_sent": 4, "clips_stored": 4},
    "faults": {"faults_injected": 1, "acknowledged_clips_lost": 0, "summaries_wrong": 0},
}


@pytest.mark.parametrize("name", names())
def test_it_runs_and_ends_with_its_figures(name, shared_data):
    needs.postgresql(), needs.redis()
    command = [sys.executable, "-m", "benchmarks", name, "--tiny", "--json"]
    output = subprocess.run(command, cwd=THIS_VERSION.root, stdout=subprocess.PIPE, check=True, text=True).stdout
    figures = json.loads(output.splitlines()[-1])
    assert figures
    assert figures.items() >= COUNTS.get(name, {}).items()

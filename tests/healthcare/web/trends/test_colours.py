import re
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np
import pytest
from django.contrib.staticfiles import finders

from healthcare.web.trends.presenters.coverage import CAUSES


@pytest.mark.parametrize("scheme", [0, -1], ids=["light", "dark"])
def test_each_cause_of_a_gap_is_far_in_colour_from_the_others_and_from_the_card(scheme):
    sheet = Path(finders.find("mien/mien.css")).read_text()

    def lab(variable):
        rgb = re.findall(rf"--{variable}: #(\w+);", sheet.replace("#fff;", "#ffffff;"))[scheme]
        return cv2.cvtColor(np.float32([[list(bytes.fromhex(rgb))]]) / 255, cv2.COLOR_RGB2Lab)

    solid = ["card", *(f"series-{cause}" for cause in CAUSES if cause != "unreported")]  # That one is hatched.
    assert [(a, b) for a, b in combinations(solid, 2) if np.linalg.norm(lab(a) - lab(b)) < 20] == []

"""The heads of Anny, a body model up to old age by NAVER (Apache-2.0), built on MakeHuman (CC0)."""

import itertools
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from platformdirs import user_cache_path

from recognition.arrays import Floats
from recognition.errors import InputError
from recognition.faces.pose import rotation
from recognition.model_file import Manifest, ModelFile
from recognition.simulation.face_model import ACTIONS, FaceModel, Sex
from recognition.simulation.mesh import Material, Mesh

ANCESTRIES = ("african", "asian", "caucasian")
AGES = {25: 2 / 3, 90: 1.0}  # Years, and Anny's value for them.
FACIAL_FEATURES = ("cheek", "chin", "ear", "eye", "eyebrows", "forehead", "head", "mouth", "nose")
NECK_BELOW_NOSE_MM = 150
NOD_DEGREES = 8  # Anny holds its chin higher than ICT-FaceKit does.
HEAD_LENGTH_MM = 215  # From the nose tip to the back of the skull.


def load() -> FaceModel:
    """Anny takes a minute to build, so the heads are cut out of it once and cached."""
    try:
        cached = user_cache_path("mien") / f"anny-{metadata.version('anny')}-heads.npz"
    except metadata.PackageNotFoundError as error:
        raise InputError(
            "The face model `anny` is not installed. Install the `train` extra, or pass --no-anny."
        ) from error
    if not cached.exists():
        _cut_out_heads(cached)
    arrays = ModelFile.load(cached).arrays
    corners, features, triangles = arrays["corners"], arrays["features"], arrays["triangles"]

    def draw(rng: Generator, age_years: float) -> tuple[Floats, Sex]:
        male = rng.random() < 0.5
        femininity = rng.uniform(0, 0.25) if male else rng.uniform(0.75, 1)
        blends = [femininity, np.interp(age_years, list(AGES), [0, 1]), rng.beta(2, 2)]
        head = corners
        for shares in [*(np.array([1 - blend, blend]) for blend in blends), rng.dirichlet([0.4] * len(ANCESTRIES))]:
            head = np.tensordot(shares, head, 1)
        head = head + np.tensordot(rng.normal(0, 0.3, len(features)).astype(np.float32), features, 1)
        return head.astype(np.float32), "male" if male else "female"

    mean = Mesh(corners.mean(axis=(0, 1, 2, 3)), triangles, np.full(len(triangles), Material.SKIN, np.uint8))
    return FaceModel("anny", mean, arrays["actions"], draw)


def _cut_out_heads(path: Path) -> None:
    import anny

    model = anny.Anny(local_changes="default", facial_actions="all", phenotypes="all", skinning_method="lbs")

    def body_mm(**arguments: Any) -> Floats:
        x, backwards, up = model(**arguments)["rest_vertices"][0].detach().numpy().T
        return np.asarray(1000 * np.stack([x, up, -backwards], axis=-1) @ rotation(pitch=NOD_DEGREES).T, np.float32)

    adult = {"age": 0.8}
    body = body_mm(phenotype_kwargs=adult)
    nose = np.where(body[:, 1] > body[:, 1].max() - 250, body[:, 2], -np.inf).argmax()
    in_head = (body[:, 1] > body[nose, 1] - NECK_BELOW_NOSE_MM) & (abs(body[:, 0]) < 110)
    in_skull = body[:, 1] > body[nose, 1]
    scale = HEAD_LENGTH_MM / np.ptp(body[in_skull, 2])

    def corner(gender: float, age: float, weight: float, ancestry: str) -> Floats:
        phenotype = {"gender": gender, "age": age, "weight": weight} | {a: float(a == ancestry) for a in ANCESTRIES}
        whole = body_mm(phenotype_kwargs=phenotype)
        head: Floats = (whole[in_head] - whole[nose]) * scale
        return head

    def change(**arguments: Any) -> Floats:
        moved: Floats = (body_mm(phenotype_kwargs=adult, **arguments) - body)[in_head] * scale
        return moved

    def action(name: str) -> Floats:
        sided = name.replace("_L", "Left").replace("_R", "Right")
        if sided in model.facial_action_labels:
            return change(facial_actions={sided: 1.0})
        both, side = name.split("_")
        share = 0.5 + 0.5 * np.tanh(body[in_head, :1] / (8 if side == "L" else -8))
        return change(facial_actions={both: 1.0}) * share

    def is_feature(label: str) -> bool:
        words = label.split("-")
        return bool({*words[:2]} & {*FACIAL_FEATURES}) and not {"trans", "angle"} & {*words[1:2]}

    # Features that come as a left and a right one move together.
    pairs: dict[str, dict[str, float]] = {}
    for label in filter(is_feature, model.local_change_labels):
        pairs.setdefault(label.removeprefix("l-").removeprefix("r-"), {})[label] = 1.0

    grid = itertools.product((0.0, 1.0), AGES.values(), (0.1, 0.9), ANCESTRIES)
    triangles = model.faces.numpy()
    arrays = {
        "corners": np.stack([corner(*values) for values in grid]).reshape(2, 2, 2, len(ANCESTRIES), -1, 3),
        "features": np.stack([change(local_changes_kwargs=pair) for pair in pairs.values()]),
        "actions": np.stack([action(name) for name in ACTIONS]),
        "triangles": (np.cumsum(in_head) - 1)[triangles[in_head[triangles].all(axis=1)]].astype(np.int32),
    }
    ModelFile(Manifest(kind="face-model", name="anny"), arrays).save(path)

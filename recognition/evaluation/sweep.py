"""A user's `NAME=VALUE,...` settings, to the variants of a method that they ask for."""

import json
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

from pydantic import ValidationError

from recognition.classifiers.catalogue import method_named
from recognition.classifiers.method import Method
from recognition.classifiers.network import KIND as NETWORK
from recognition.clip import FRAMES_PER_CLIP
from recognition.errors import InputError
from recognition.training.fine_tuning import FineTuning


def candidates(name: str, settings: Iterable[str]) -> Mapping[str, Method | FineTuning]:
    return tunings(settings) if name == NETWORK else variants(name, settings)


def variants(name: str, settings: Iterable[str]) -> dict[str, Method]:
    return {title: _variant(name, params) for title, params in _combinations(name, settings).items()}


def tunings(settings: Iterable[str]) -> dict[str, FineTuning]:
    try:
        return {title: FineTuning(**params) for title, params in _combinations(NETWORK, settings).items()}
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{first['loc'][0]} cannot be {first['input']!r}. {first['msg']}. "
            f"{NETWORK} has the parameters {', '.join(FineTuning.model_fields)}."
        ) from error


def _combinations(name: str, settings: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Every combination of the values, each under a title that states it."""
    choices: dict[str, list[Any]] = {}
    for setting in settings:
        parameter, _, values = setting.partition("=")
        if not values.strip():
            raise InputError(f"--set {setting} gives no value. Write it like ldpp__grid=8 or ldpp__grid=6,8.")
        choices.setdefault(parameter.strip(), []).extend(_values(values))
    combinations = (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))
    return {" ".join([name, *(f"{key}={value}" for key, value in params.items())]): params for params in combinations}


def _variant(name: str, params: dict[str, Any]) -> Method:
    method = method_named(name)
    defaults = method.get_params()
    for parameter, value in params.items():
        if parameter in defaults and parameter not in method.tunable:
            raise InputError(f"--set cannot change {parameter}, which follows from --method and --seed.")
        if isinstance(default := defaults.get(parameter), tuple) and not isinstance(value, list):
            raise InputError(f"{parameter} is a list. Write it like '{parameter}={list(default)}'.")
    if method.set_params(**params).frames > FRAMES_PER_CLIP:
        raise InputError(f"frames cannot be {method.frames}: each sample is first resampled to {FRAMES_PER_CLIP}.")
    return method


def _values(text: str) -> list[Any]:
    try:
        return list(json.loads(f"[{text}]"))
    except ValueError:
        return [word.strip() for word in text.split(",")]

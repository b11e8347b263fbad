"""Opening a model by its name or its path."""

from pathlib import Path

from recognition.classifiers.model import Model
from recognition.errors import InputError
from recognition.model_file import SHIPPED, ModelFile

SHIPPED_MODELS = ("network", "ldpp-dbn")
DEFAULT_MODEL = SHIPPED_MODELS[0]


def load_model(name_or_path: str | Path | None = None) -> Model:
    name = name_or_path or DEFAULT_MODEL
    path = SHIPPED / f"{name}.npz" if name in SHIPPED_MODELS else Path(name)
    if not path.exists():
        raise InputError(f"There is no model {str(name)!r}. Give {', '.join(SHIPPED_MODELS)} or a model file's path.")
    file = ModelFile.load(path)
    # Each kind imports its own kernels, and a reader needs only one.
    match file.manifest.kind:
        case "network":
            from recognition.classifiers.network import NetworkModel

            return NetworkModel(file)
        case "method":
            from recognition.classifiers.method_model import MethodModel

            return MethodModel.from_file(file)
    raise InputError(f"{path} holds a {file.manifest.kind!r}, which reads no expressions.")

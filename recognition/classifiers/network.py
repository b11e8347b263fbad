"""The compact network, which reads a clip's mean face beside the resting face."""

from typing import Final

import numpy as np

from recognition.arrays import Floats
from recognition.classifiers.model import Prediction
from recognition.errors import InputError
from recognition.faces.frontal import mean_face
from recognition.model_file import ModelFile
from recognition.runtime import Network

KIND = "network"


class NetworkModel:
    reads: Final = "depth"
    moments: Final = 3  # It reads their mean, so it needs just enough of them to follow the head.

    def __init__(self, file: ModelFile) -> None:
        self.version, self.classes = file.version, file.manifest.classes
        self.distress_classes = file.manifest.distress_classes
        try:
            self._network = Network(file.arrays["onnx"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise InputError(f"The model {file.manifest.name!r} cannot be used ({error}). Train it again.") from error

    def predict(self, faces_mm: Floats, resting_mm: Floats | None) -> Prediction:
        face_mm = mean_face(faces_mm)
        pair = [face_mm, np.full_like(face_mm, np.nan) if resting_mm is None else resting_mm]
        # The eyes follow the classes. A network of format 1 gives none.
        chances, eyes_closed = np.split(self._network(np.array([pair], np.float32))[0], [len(self.classes)])
        return Prediction(chances, eyes_closed.item() if eyes_closed.size else None)

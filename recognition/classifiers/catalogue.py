"""The published methods, by name. To add a descriptor, write its file in `features` and give it a line here."""

from copy import deepcopy
from typing import get_args

from recognition.classifiers.dbn import Dbn
from recognition.classifiers.hmm import Hmm
from recognition.classifiers.lda import MulticlassLda
from recognition.classifiers.method import Method
from recognition.errors import InputError
from recognition.features.colour_spaces import Grey, Space, Unfold
from recognition.features.gda import Gda
from recognition.features.lbp import Lbp, LbpMap
from recognition.features.ldp import Ldp
from recognition.features.ldpp import Ldpp
from recognition.features.log_gabor import LogGabor
from recognition.features.miq import Miq
from recognition.features.projections import Ica, Lda, Pca
from recognition.features.relief import Relief
from recognition.step import Classifier, Transformer

SYSTEMS: dict[str, tuple[tuple[Transformer, ...], Classifier]] = {
    "pca-hmm": ((Pca(),), Hmm()),
    "pca-lda-hmm": ((Pca(), Lda()), Hmm()),
    "ica-hmm": ((Pca(), Ica()), Hmm()),
    "lbp-hmm": ((Lbp(), Pca()), Hmm()),
    "ldp-hmm": ((Ldp(), Pca()), Hmm()),
    "ldpp-hmm": ((Ldpp(), Pca(), Gda()), Hmm()),
    "ldpp-dbn": ((Ldpp(), Pca(), Gda()), Dbn()),
}
COLOUR_SPACES: tuple[Space, ...] = get_args(Space)
PICTURES: dict[str, Transformer] = {"grey": Grey()} | {space: Unfold(space) for space in COLOUR_SPACES}
TEXTURES: dict[str, tuple[Transformer, ...]] = {"gabor": (LogGabor(),), "lbp-gabor": (LbpMap(), LogGabor())}

DEPTH_METHODS = [Method(name, "depth", (Relief(), *steps), last) for name, (steps, last) in SYSTEMS.items()]
GREY_METHODS = [Method(f"grey-{name}", "colour", (Grey(), *steps), last) for name, (steps, last) in SYSTEMS.items()]
COLOUR_METHODS = [
    Method(f"{space}-{texture}", "colour", (picture, *steps, Miq()), MulticlassLda(), frames=1)
    for texture, steps in TEXTURES.items()
    for space, picture in PICTURES.items()
]
METHODS = {method.name: method for method in (*DEPTH_METHODS, *GREY_METHODS, *COLOUR_METHODS)}


def method_named(name: str) -> Method:
    """A fresh, untrained method."""
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. Choose from: {', '.join(METHODS)}.")
    return deepcopy(METHODS[name])

"""The published methods, by name. To add a descriptor, write its file in `features` and give it a line here."""

from copy import deepcopy
from typing import get_args

from recognition.classifiers.dbn import Dbn
from recognition.classifiers.hmm import Hmm
from recognition.classifiers.lda import MulticlassLda
from recognition.classifiers.method import Method
from recognition.errors import InputError
from recognition.features.colour_spaces import Grey, Space, Unfold
from recognition.features.descriptor import Descriptor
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
    "ica-hmm": ((Ica(),), Hmm()),
    "lbp-hmm": ((Lbp(), Pca()), Hmm()),
    "ldp-hmm": ((Ldp(), Pca()), Hmm()),
    "ldpp-hmm": ((Ldpp(), Pca(), Gda()), Hmm()),
    "ldpp-dbn": ((Ldpp(), Pca(), Gda()), Dbn()),
}
COLOUR_SPACES: tuple[Space, ...] = get_args(Space)
PICTURES: dict[str, Transformer] = {"grey": Grey()} | {space: Unfold(space) for space in COLOUR_SPACES}
TEXTURES: dict[str, tuple[Transformer, ...]] = {"gabor": (LogGabor(),), "lbp-gabor": (LbpMap(), LogGabor())}

# A step's own defaults stay as they are, since a model file from before a parameter existed relies on them.
FOR_DEPTH = {
    "mirror": False,  # A symmetric face is its own mirror image.
    "relief__symmetric": True,
    "relief__sigma_px": 0.9,
    "relief__margin_px": 14,
    "relief__shape_px": 2.5,
    "relief__zoom": 2,
    "lbp__grid": 12,
    "ldp__grid": 12,
    "ldpp__grid": 12,
    "gda__width": 16,
    "gda__ridge": 2e-5,
    "dbn__noise": 0.15,
    "dbn__clip_noise": 0.25,
    "dbn__tuning_updates": 1000,
}
FOR_DEPTH_HISTOGRAMS = {"pca__n_components": 300, "pca__max_inputs": 8192}


def _for_depth(name: str, steps: tuple[Transformer, ...], last: Classifier) -> Method:
    method = deepcopy(Method(name, "depth", (Relief(), *steps), last))
    settings = FOR_DEPTH | (FOR_DEPTH_HISTOGRAMS if isinstance(steps[0], Descriptor) else {})
    return method.set_params(**{key: value for key, value in settings.items() if key in method.get_params()})


DEPTH_METHODS = [_for_depth(name, steps, last) for name, (steps, last) in SYSTEMS.items()]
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
        raise InputError(
            f"There is no method {name!r}. Most people want network, ldpp-dbn or lab-gabor. `mien-fer methods` lists "
            f"network and all {len(METHODS)} published ones."
        )
    return deepcopy(METHODS[name])

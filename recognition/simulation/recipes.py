"""The facial actions of each act, in one or more forms. Expressions follow the usual action-unit prototypes.

Each action's amount is drawn from a range, since no two people show an expression alike. A range that starts below
zero is an action that some people leave out.
"""

Recipe = dict[str, tuple[float, float]]

# fmt: off
RECIPES: dict[str, tuple[Recipe, ...]] = {
    "happy": (
        {"mouthSmile": (0.6, 1.1), "cheekSquint": (-0.1, 0.9), "eyeSquint": (-0.3, 0.6), "mouthDimple": (-0.4, 0.5),
         "browOuterUp": (-0.6, 0.3), "mouthPress": (-0.8, 0.4)},
        {"mouthSmile": (0.7, 1.1), "cheekSquint": (0.1, 0.9), "eyeSquint": (-0.3, 0.6), "mouthUpperUp": (0, 0.5),
         "mouthLowerDown": (0, 0.6), "jawOpen": (-0.1, 0.3), "mouthStretch": (-0.4, 0.3), "browOuterUp": (-0.6, 0.3)},
        {"mouthSmile": (0.45, 0.8), "cheekSquint": (-0.3, 0.6), "mouthUpperUp": (0.2, 0.9), "jawOpen": (0, 0.3),
         "mouthLowerDown": (0.2, 1), "mouthStretch": (-0.2, 0.5), "mouthDimple": (-0.2, 0.5), "eyeSquint": (-0.3, 0.6)},
    ),
    "sad": (
        {"browInnerUp": (0.6, 1.2), "browDown": (0.1, 0.7), "mouthFrown": (0.6, 1.2), "mouthShrugLower": (-0.1, 0.8),
         "cheekSquint": (-0.6, 0.3), "eyeBlink": (-0.3, 0.4), "mouthStretch": (-0.6, 0.3), "jawOpen": (-0.3, 0.1)},
    ),
    "anger": (
        {"browDown": (0.8, 1.2), "eyeSquint": (0.1, 0.9), "eyeWide": (-0.3, 0.7), "mouthPress": (0.4, 1.1),
         "mouthShrugLower": (-0.3, 0.5), "mouthRollLower": (-0.4, 0.3), "mouthRollUpper": (-0.4, 0.3),
         "noseSneer": (-0.4, 0.2), "jawForward": (-0.6, 0.3), "mouthPucker": (-0.6, 0.3)},
        {"browDown": (0.8, 1.2), "eyeSquint": (0.1, 0.9), "eyeWide": (0, 0.8), "mouthFunnel": (-0.1, 0.4),
         "mouthLowerDown": (-0.1, 0.6), "mouthShrugUpper": (-0.2, 0.4), "jawOpen": (-0.05, 0.25),
         "noseSneer": (-0.4, 0.2)},
    ),
    "disgust": (
        {"noseSneer": (0.6, 1.2), "mouthUpperUp": (0.2, 1), "mouthShrugUpper": (-0.3, 0.7), "browDown": (0, 0.7),
         "cheekSquint": (-0.2, 0.6), "eyeSquint": (-0.2, 0.7), "mouthFrown": (-0.2, 0.7),
         "mouthLowerDown": (-0.4, 0.5), "mouthShrugLower": (-0.4, 0.6), "jawOpen": (-0.3, 0.15)},
    ),
    "surprise": (
        {"browInnerUp": (0.7, 1.2), "browOuterUp": (0.7, 1.2), "eyeWide": (0.5, 1.1), "jawOpen": (0.2, 0.8),
         "mouthFunnel": (-0.4, 0.3)},
    ),
    "fear": (
        {"browInnerUp": (0.7, 1.2), "browOuterUp": (0.3, 0.9), "browDown": (0.3, 0.8), "eyeWide": (0.6, 1.1),
         "mouthStretch": (0.6, 1.1), "mouthLowerDown": (0, 0.5), "jawOpen": (0.05, 0.4)},
    ),
    "dread": (
        {"browInnerUp": (0.6, 1.2), "browOuterUp": (-0.2, 0.9), "browDown": (0.1, 0.9), "eyeWide": (0.3, 1.1),
         "mouthStretch": (0.5, 1.2), "mouthLowerDown": (-0.3, 0.7), "mouthFrown": (-0.4, 0.5), "jawOpen": (-0.15, 0.5),
         "mouthUpperUp": (-0.5, 0.3)},
    ),
    # Lowered brows, tightened eyes, a wrinkled nose or raised lip, and often shut eyes: the four signs of Prkachin and
    # Solomon (2008). People combine them differently, some with an open mouth (Kunz and Lautenbacher, 2014). The lip
    # corners may be pulled as in a smile.
    "pain": (
        # Teeth bared.
        {"browDown": (0.6, 1.2), "eyeSquint": (0.5, 1.1), "cheekSquint": (0.4, 1.1), "eyeBlink": (-0.3, 1.1),
         "noseSneer": (0.1, 1), "mouthUpperUp": (0.3, 1), "mouthStretch": (0.3, 1.1), "mouthLowerDown": (-0.1, 0.7),
         "mouthSmile": (-0.3, 0.55), "jawOpen": (-0.15, 0.2)},
        # Mouth shut.
        {"browDown": (0.7, 1.2), "eyeSquint": (0.4, 1.1), "cheekSquint": (0.4, 1.1), "eyeBlink": (0.2, 1.2),
         "noseSneer": (0.3, 1.1), "mouthUpperUp": (0, 0.5), "mouthShrugLower": (0, 0.9), "mouthPress": (0, 0.8),
         "mouthShrugUpper": (-0.1, 0.4), "mouthDimple": (-0.1, 0.6), "mouthStretch": (-0.1, 0.5),
         "mouthRollLower": (-0.2, 0.5), "mouthSmile": (-0.3, 0.45), "mouthFunnel": (-0.2, 0.25)},
        # Mouth open.
        {"browDown": (0.6, 1.2), "eyeSquint": (0.4, 1.1), "cheekSquint": (0.3, 1), "eyeBlink": (-0.3, 1.1),
         "noseSneer": (0.1, 0.9), "mouthUpperUp": (0, 0.9), "mouthStretch": (0, 0.9), "jawOpen": (0.2, 0.65),
         "mouthLowerDown": (-0.2, 0.6), "browInnerUp": (-0.6, 0.5), "mouthSmile": (-0.5, 0.3)},
        # A wince, with the eyes open and the mouth nearly still.
        {"browDown": (0.8, 1.2), "eyeSquint": (0.6, 1.1), "cheekSquint": (0.4, 1), "noseSneer": (0.2, 0.8),
         "mouthUpperUp": (-0.1, 0.5), "mouthStretch": (-0.2, 0.6), "browInnerUp": (-0.6, 0.5),
         "mouthPress": (-0.4, 0.6)},
        # So like a smile that only the brows and lids differ.
        {"browDown": (0.7, 1.2), "eyeSquint": (0.6, 1.1), "cheekSquint": (0.5, 1.1), "eyeBlink": (0, 1.1),
         "noseSneer": (-0.4, 0.5), "mouthUpperUp": (0.1, 0.9), "mouthStretch": (0.3, 1.1), "mouthSmile": (0, 0.6),
         "mouthLowerDown": (-0.4, 0.5), "jawOpen": (-0.2, 0.25), "browInnerUp": (-0.6, 0.4)},
    ),
    "cry": (
        {"browInnerUp": (0.5, 1.2), "browDown": (0.4, 1), "eyeSquint": (0.3, 1), "cheekSquint": (0.2, 1),
         "eyeBlink": (0, 1.1), "mouthFrown": (0.4, 1.2), "mouthStretch": (0.2, 1), "mouthShrugLower": (0, 0.9),
         "mouthUpperUp": (-0.3, 0.5), "mouthLowerDown": (-0.3, 0.5), "jawOpen": (-0.05, 0.4), "noseSneer": (-0.4, 0.4)},
        {"browInnerUp": (0.6, 1.2), "browDown": (0.3, 1), "eyeSquint": (0.2, 1), "cheekSquint": (0, 0.8),
         "eyeBlink": (-0.2, 1.1), "mouthFrown": (0.5, 1.2), "mouthShrugLower": (0.4, 1.1), "mouthPress": (-0.2, 0.7),
         "mouthStretch": (-0.2, 0.6)},
    ),
    # Recorded smiles show the teeth, stretch the lips and lift the nostrils, and hardly squint.
    "grin": (
        {"mouthSmile": (0.3, 0.9), "mouthUpperUp": (0.2, 0.9), "mouthLowerDown": (0.3, 1), "mouthStretch": (0, 0.55),
         "mouthShrugUpper": (0.1, 0.6), "noseSneer": (0, 0.4), "jawOpen": (0, 0.3), "cheekSquint": (-0.1, 0.3),
         "jawForward": (0, 0.3), "browInnerUp": (-0.2, 0.3)},
    ),
    "laugh": (
        {"mouthSmile": (0.8, 1.2), "cheekSquint": (0.5, 1.1), "eyeSquint": (0.5, 1.1), "eyeBlink": (0.2, 1.1),
         "jawOpen": (0, 0.5), "mouthUpperUp": (0, 0.7), "mouthLowerDown": (0, 0.6), "noseSneer": (-0.4, 0.3),
         "browDown": (-0.5, 0.2), "browInnerUp": (-0.5, 0.3)},
    ),
    "rest": (
        {},
        {"jawOpen": (-0.15, 0.12), "mouthPress": (-0.4, 0.4), "mouthShrugLower": (-0.3, 0.25),
         "mouthRollLower": (-0.4, 0.2), "mouthPucker": (-0.4, 0.2), "jawForward": (-0.3, 0.25),
         "eyeSquint": (-0.6, 0.4), "browInnerUp": (-0.4, 0.2), "browOuterUp": (-0.4, 0.2)},
        {"mouthPress": (0, 0.9), "mouthShrugLower": (-0.3, 0.4), "mouthRollLower": (-0.4, 0.3),
         "mouthRollUpper": (-0.4, 0.3), "mouthDimple": (-0.4, 0.3)},
    ),
    "slack": ({"jawOpen": (0.03, 0.15), "mouthLowerDown": (0, 0.4), "mouthUpperUp": (-0.1, 0.25)},),
    "sleep": (
        {"eyeBlink": (0.9, 1.05), "jawOpen": (-0.1, 0.5), "mouthLowerDown": (-0.3, 0.2)},
        {"eyeBlink": (0.9, 1.1), "eyeSquint": (-0.3, 0.5), "cheekSquint": (-0.3, 0.2), "browDown": (-0.2, 0.25),
         "mouthPress": (-0.4, 0.8), "mouthShrugLower": (-0.3, 0.35), "browInnerUp": (-0.4, 0.2)},
    ),
    "yawn": (
        {"jawOpen": (0.6, 1.1), "eyeBlink": (0.4, 1), "eyeSquint": (0, 0.7), "mouthFunnel": (-0.3, 0.4),
         "browInnerUp": (-0.4, 0.3), "mouthUpperUp": (-0.3, 0.3), "mouthStretch": (-0.4, 0.3)},
    ),
    "talk": (
        {"jawOpen": (0, 0.45), "mouthFunnel": (-0.5, 0.6), "mouthPucker": (-0.7, 0.6), "mouthStretch": (-0.5, 0.4),
         "mouthLowerDown": (-0.3, 0.7), "mouthUpperUp": (-0.3, 0.5), "mouthRollLower": (-0.7, 0.4),
         "mouthPress": (-0.8, 0.4), "browOuterUp": (-0.5, 0.3)},
    ),
    "chew": (
        {"jawOpen": (0, 0.3), "jawLeft": (-0.4, 0.4), "jawRight": (-0.4, 0.4), "cheekPuff_L": (-0.4, 0.5),
         "cheekPuff_R": (-0.4, 0.5), "mouthPucker": (-0.3, 0.4), "mouthPress": (-0.3, 0.5),
         "mouthLeft": (-0.4, 0.3), "mouthRight": (-0.4, 0.3), "eyeLookDown": (-0.5, 0.8)},
    ),
    # At a light.
    "squint": (
        {"eyeSquint": (0.5, 1.1), "cheekSquint": (0.1, 0.7), "eyeBlink": (0.1, 0.6), "browDown": (-0.1, 0.35),
         "mouthUpperUp": (-0.3, 0.2), "mouthSmile": (-0.3, 0.15)},
    ),
    "concentrate": (
        {"browDown": (0.1, 0.4), "eyeSquint": (-0.2, 0.4), "eyeLookDown": (-0.3, 0.8), "mouthPress": (-0.5, 0.4),
         "mouthPucker": (-0.4, 0.4), "mouthRollLower": (-0.5, 0.5), "jawOpen": (-0.2, 0.1)},
    ),
    "listen": (
        {"browInnerUp": (0.1, 0.45), "browOuterUp": (0.1, 0.5), "eyeWide": (-0.3, 0.3), "jawOpen": (-0.1, 0.08)},
    ),
    "cough": (
        {"jawOpen": (0.05, 0.45), "mouthFunnel": (0, 0.7), "cheekPuff": (-0.3, 0.5), "eyeBlink": (0, 1),
         "eyeSquint": (0, 0.7), "browDown": (-0.2, 0.35), "mouthLowerDown": (-0.3, 0.4), "cheekSquint": (-0.3, 0.3)},
    ),
    # A mouth that works without cause, as in tardive dyskinesia or with loose dentures.
    "mouthing": (
        {"mouthPucker": (-0.6, 0.9), "mouthRollLower": (-0.6, 0.8), "mouthRollUpper": (-0.6, 0.7),
         "mouthPress": (-0.6, 0.9), "mouthLeft": (-0.9, 0.6), "mouthRight": (-0.9, 0.6), "jawForward": (-0.5, 0.6),
         "jawOpen": (-0.1, 0.3), "cheekPuff": (-0.6, 0.4), "mouthShrugLower": (-0.5, 0.6), "mouthDimple": (-0.6, 0.6)},
    ),
}

# No shipped model may learn from these: they measure what fine-tuning adds.
UNTAUGHT: dict[str, tuple[Recipe, ...]] = {
    # Bracing against pain with the breath held. It is invented, and has no lowered brow and no wrinkled nose.
    "brace": (
        {"mouthPress": (0.6, 1.1), "mouthRollLower": (0.3, 0.9), "mouthRollUpper": (0.3, 0.9), "cheekPuff": (0.3, 0.8),
         "mouthDimple": (0.2, 0.8), "browInnerUp": (0.3, 0.9), "eyeSquint": (0.2, 0.9), "eyeBlink": (-0.2, 1.1)},
    ),
}
# fmt: on

"""The peer of `speed`. It runs in an environment of its own, and times one clip for each line that it is sent."""

import sys
import time

import numpy as np
from mediapipe.python.solutions.face_mesh import FaceMesh


def main() -> None:
    frames = np.load(sys.argv[1])
    with FaceMesh(static_image_mode=False, max_num_faces=1) as mesh:
        for _ in sys.stdin:
            start = time.perf_counter()
            found = [mesh.process(frame).multi_face_landmarks for frame in frames]
            seconds = time.perf_counter() - start
            if not all(found):
                sys.exit("Face Mesh lost the face, so its time would mean nothing.")
            print(seconds, flush=True)


if __name__ == "__main__":
    main()

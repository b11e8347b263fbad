import subprocess

import numpy as np


def long_kinect_recording(shared_data, folder):
    """45 frames at 30 a second, with a real Kinect's calibration. Frame n is 1000 + n mm away."""

    def run(arguments, *paths):
        subprocess.run(["ffmpeg", "-v", "error", *arguments.split(), *paths], cwd=folder, check=True)

    real = shared_data / "azure-kinect-mkv/recording.mkv"
    run("-dump_attachment:t calibration.json -i", real, "-t", "0", "-f", "null", "-")
    np.repeat(np.arange(1000, 1045).astype(">u2"), 320 * 288).tofile(folder / "raw")
    run(
        "-f rawvideo -pix_fmt gray16be -s 320x288 -r 30 -i raw -c:v ffv1 -metadata:s:v title=DEPTH -fflags bitexact "
        "-attach calibration.json -metadata:s:t mimetype=application/json long.mkv"
    )
    return folder / "long.mkv"

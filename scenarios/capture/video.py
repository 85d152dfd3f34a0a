"""MP4 and WebM, through PyAV."""

import contextlib
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, BinaryIO

import numpy as np

from beamcore.errors import InputError, install

# Near lossless, since pixel art shows every smear. One thread gives the same bytes on every run.
_CODECS = {
    ".mp4": ("libx264", {"crf": "10", "preset": "fast", "tune": "animation", "threads": "1"}),
    ".webm": ("libvpx-vp9", {"crf": "12", "b": "0", "deadline": "realtime", "threads": "1"}),
}

# A player guesses an untagged video's colour matrix from its size. So pictures are converted with
# BT.709's, and the stream says so, and that they were sRGB. The codes are those of ITU-T H.273.
_BT709, _SRGB_TRANSFER = 1, 13
_LIMITED_RANGE = 1  # FFmpeg's code for luma from 16 to 235


@contextlib.contextmanager
def encoding_video(
    file: BinaryIO, suffix: str, frame_seconds: Fraction
) -> Iterator[Callable[[np.ndarray], None]]:
    """Yields a function that takes each RGB picture."""
    try:
        import av
    except ImportError:
        raise InputError(f"{suffix} captures need the video extra", fix=install("video")) from None
    codec, options = _CODECS[suffix]
    container = av.open(file, "w", suffix[1:], container_options={"fflags": "+bitexact"})
    try:
        stream: Any = container.add_stream(codec, rate=1 / frame_seconds, options=options)
        encoder = stream.codec_context
        encoder.pix_fmt = "yuv420p"  # the only one that every player shows
        encoder.colorspace = encoder.color_primaries = _BT709
        encoder.color_trc, encoder.color_range = _SRGB_TRANSFER, _LIMITED_RANGE

        def add(picture: np.ndarray) -> None:
            if not encoder.is_open:
                encoder.height, encoder.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="rgb24")
            frame = frame.reformat(
                format=encoder.pix_fmt,
                dst_colorspace="ITU709",
                dst_color_range=_LIMITED_RANGE,
                interpolation="AREA",  # keeps a pixel's colour out of its neighbours
            )
            container.mux(stream.encode(frame))

        yield add
        container.mux(stream.encode())
    except BaseException:
        with contextlib.suppress(av.FFmpegError, OSError):  # it would hide the first error
            container.close()
        raise
    container.close()

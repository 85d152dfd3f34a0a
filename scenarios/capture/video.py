"""MP4 and WebM, through PyAV."""

import contextlib
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, BinaryIO

import numpy as np

from beamcore.audio import SAMPLE_RATE, silence
from beamcore.errors import InputError, install

# Near lossless, since pixel art shows every smear. One thread gives the same bytes on every run.
_CODECS = {
    ".mp4": ("libx264", {"crf": "10", "preset": "fast", "tune": "animation", "threads": "1"}),
    ".webm": ("libvpx-vp9", {"crf": "12", "b": "0", "deadline": "realtime", "threads": "1"}),
}
_SOUND_CODECS = {".mp4": "aac", ".webm": "libopus"}
_SOUND_BIT_RATE = 192_000
_AAC_BLOCK = 1024  # samples

# A player guesses an untagged video's colour matrix from its size. So pictures are converted with
# BT.709's, and the stream says so, and that they were sRGB. The codes are those of ITU-T H.273.
_BT709, _SRGB_TRANSFER = 1, 13
_LIMITED_RANGE = 1  # FFmpeg's code for luma from 16 to 235


@contextlib.contextmanager
def encoding_video(
    file: BinaryIO, suffix: str, frame_seconds: Fraction
) -> Iterator[Callable[[np.ndarray, np.ndarray], None]]:
    """Yields a function that takes each frame's RGB picture and its int16 (n, 2) samples."""
    try:
        import av
    except ImportError:
        raise InputError(f"{suffix} captures need the video extra", fix=install("video")) from None
    codec, options = _CODECS[suffix]
    frame_samples = SAMPLE_RATE * frame_seconds
    container = av.open(file, "w", suffix[1:], container_options={"fflags": "+bitexact"})
    try:
        stream: Any = container.add_stream(codec, rate=1 / frame_seconds, options=options)
        encoder = stream.codec_context
        encoder.pix_fmt = "yuv420p"  # the only one that every player shows
        encoder.colorspace = encoder.color_primaries = _BT709
        encoder.color_trc, encoder.color_range = _SRGB_TRANSFER, _LIMITED_RANGE
        track: Any = container.add_stream(_SOUND_CODECS[suffix], rate=SAMPLE_RATE, layout="stereo")
        track.bit_rate = _SOUND_BIT_RATE
        pictures = encoded = 0
        waiting = silence(0)

        def add(picture: np.ndarray, sound: np.ndarray) -> None:
            nonlocal pictures, encoded, waiting
            if not encoder.is_open:
                encoder.height, encoder.width = picture.shape[:2]
            waiting = np.concatenate([waiting, sound])
            if whole := len(waiting) // _AAC_BLOCK * _AAC_BLOCK:
                container.mux(track.encode(_sound_frame(waiting[:whole], encoded)))
                encoded, waiting = encoded + whole, waiting[whole:]
            for _ in range(_copies((encoded + len(waiting)) / frame_samples - pictures)):
                container.mux(stream.encode(_picture_frame(picture, encoder.pix_fmt)))
                pictures += 1

        yield add
        container.mux(stream.encode())
        # AAC pads its last block. Leave that out if it would outlast the picture by a frame.
        if len(waiting) and encoded + _AAC_BLOCK < (pictures + 1) * frame_samples:
            container.mux(track.encode(_sound_frame(waiting, encoded)))
        container.mux(track.encode())
    except BaseException:
        with contextlib.suppress(av.FFmpegError, OSError):  # it would hide the first error
            container.close()
        raise
    container.close()


def _copies(frames_behind: Fraction) -> int:
    """How often to show a picture, when the video is so far behind the sound.

    Once, unless that leaves them a frame apart: a CPC program can change the length of its frames.
    """
    return 1 if 0 < frames_behind < 2 else round(frames_behind)


def _picture_frame(picture: np.ndarray, pixel_format: str) -> Any:
    from av import VideoFrame

    return VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="rgb24").reformat(
        format=pixel_format,
        dst_colorspace="ITU709",
        dst_color_range=_LIMITED_RANGE,
        interpolation="AREA",  # keeps a pixel's colour out of its neighbours
    )


def _sound_frame(sound: np.ndarray, first_sample: int) -> Any:
    from av import AudioFrame

    frame = AudioFrame.from_ndarray(sound.reshape(1, -1), format="s16", layout="stereo")
    frame.sample_rate, frame.time_base = SAMPLE_RATE, Fraction(1, SAMPLE_RATE)
    frame.pts = first_sample
    return frame

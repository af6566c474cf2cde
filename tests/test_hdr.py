"""Footage with a high dynamic range is named as well as any, and marked without glare."""

from pathlib import Path
from statistics import pstdev

import pytest

WHITE = {"smpte2084": 0.58, "arib-std-b67": 0.75}

# From the signal of ordinary video, 0 to 1, with its white at 203 nits. HLG is nearly a gain.
ROOT = "pow(0.0203*pow(SIGNAL,2.4),0.1593)"
CURVES = {
    "smpte2084": f"pow((0.8359+18.852*{ROOT})/(1+18.688*{ROOT}),78.84)",
    "arib-std-b67": "0.75*SIGNAL",
}


@pytest.fixture(params=WHITE)
def curve(request, ffmpeg, media):
    """Makes plain.mkv, and hdr.mkv from it."""
    plain = "loop=4:1,scale=out_range=tv,format=yuv420p10le"
    luma = CURVES[request.param].replace("SIGNAL", "clip((val-64)/876,0,1)")
    pale = "512+(val-512)*0.4"
    hdr = f"lutyuv='64+876*{luma}':{pale}:{pale},setparams=color_trc={request.param}"
    for name, graph in (("plain.mkv", plain), ("hdr.mkv", f"{plain},{hdr}")):
        ffmpeg("-i", media.hopper, "-vf", graph, "-c:v", "ffv1", name)
    return request.param


@pytest.mark.usefixtures("curve")
def test_a_face_is_named_and_keeps_its_contrast(eigentrack, ffmpeg, duo):
    def contrast(film):
        folder = Path(film).stem
        eigentrack("track", "-g", duo.gallery, "--save-faces", folder, film)
        portrait = min(Path(folder, "Grace").iterdir())
        grey = ffmpeg("-i", portrait, "-pix_fmt", "gray", "-f", "rawvideo", "-", text=False)
        return pstdev(grey.stdout)

    assert contrast("hdr.mkv") > 0.7 * contrast("plain.mkv")


def test_names_are_no_brighter_than_paper_white(eigentrack, ffmpeg, duo, curve):
    eigentrack("track", "-g", duo.gallery, "-o", "out.nut", "hdr.mkv")
    raw = ffmpeg("-i", "out.nut", "-vf", "extractplanes=y", "-f", "rawvideo", "-", text=False)
    assert max(raw.stdout) == pytest.approx(16 + 219 * WHITE[curve], abs=10)

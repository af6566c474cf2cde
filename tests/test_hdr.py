"""Footage with a high dynamic range is named as well as any, and marked without glare."""

from pathlib import Path
from statistics import pstdev

import pytest

WHITE = {"smpte2084": 0.58, "arib-std-b67": 0.75}


@pytest.fixture(params=WHITE)
def curve(request, ffmpeg, media):
    """Makes plain.mkv, and hdr.mkv from it."""
    plain = "scale=out_color_matrix=bt709,format=yuv420p,setparams=auto:tv:bt709:bt709:bt709"
    hdr = (
        "zscale=t=linear:npl=203,format=gbrpf32le,"
        f"zscale=p=2020:t={request.param}:m=2020_ncl:r=tv:npl=203,format=yuv420p10le"
    )
    for name, graph in (("plain.mkv", plain), ("hdr.mkv", f"{plain},{hdr}")):
        ffmpeg("-i", media.hopper, "-vf", f"{graph},loop=4:1", "-c:v", "ffv1", name)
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

"""eigenfaces compress, restore and compare."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, PngImagePlugin


def load(path):
    return np.asarray(Image.open(path), float)


def psnr(a, b):
    return 10 * np.log10(255**2 / np.mean((a - b) ** 2))


def save_with_filter(image, text):
    info = PngImagePlugin.PngInfo()
    info.add_text("eigenfaces", text)
    image.save("small.png", pnginfo=info)


@pytest.fixture
def face(media):
    Image.open(media.astronaut).crop((160, 50, 280, 190)).save("face.png")
    return Path("face.png")


@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("size", [(120, 140), (301, 77)])
def test_round_trip_beats_bicubic(eigenfaces, media, mode, size):
    original = Image.open(media.astronaut).convert(mode).crop((0, 0, *size))
    original.save("in.png")
    said = eigenfaces("compress", "-o", "small.png", "in.png").stderr
    eigenfaces("restore", "-o", "out.png", "small.png")
    small = Image.open("small.png")
    assert (small.mode, small.size) == (mode, tuple((side + 1) // 2 for side in size))
    bicubic = small.resize((2 * small.width, 2 * small.height), Image.BICUBIC).crop((0, 0, *size))
    reached = psnr(load("in.png"), load("out.png"))
    assert reached > psnr(load("in.png"), np.asarray(bicubic)) + 0.3
    assert f"{reached:.2f} dB" in said


@pytest.mark.parametrize(
    ("mode", "kernel", "components"), [("L", 2, 1), ("L", 3, 4), ("RGB", 3, 1), ("RGB", 2, 2)]
)
def test_deep_pca_is_regression_of_that_rank(eigenfaces, face, mode, kernel, components):
    Image.open(face).convert(mode).save("in.png")
    options = ["--method", "deep-pca", "--kernel", kernel, "--components", components]
    eigenfaces("compress", *options, "-o", "small.png", "in.png")
    eigenfaces("restore", "-o", "out.png", "small.png")

    original, small = (np.atleast_3d(load(f)) / 127.5 - 1 for f in ("in.png", "small.png"))
    padded = np.pad(small.repeat(2, 0).repeat(2, 1), ((0, kernel - 1), (0, kernel - 1), (0, 0)))
    stem = np.lib.stride_tricks.sliding_window_view(padded, (kernel, kernel), (0, 1))
    y, t = stem.reshape(120 * 140, -1), original.reshape(120 * 140, -1)
    fitted = y @ np.linalg.solve(y.T @ y + 1e-3 * np.eye(y.shape[1]), y.T @ t)
    f = np.linalg.svd(fitted, full_matrices=False)[2][:components]
    expected = (np.clip(fitted @ f.T @ f, -1, 1) + 1) * 127.5
    assert np.abs(load("out.png").reshape(expected.shape) - expected).max() < 0.55


@pytest.mark.parametrize("method", ["phases", "deep-lse"])
@pytest.mark.parametrize("size", [(1, 1), (1, 5), (8, 8)])
def test_flat_pictures_come_back(eigenfaces, size, method):
    Image.new("RGB", size, (250, 20, 0)).save("in.png")
    eigenfaces("compress", "--method", method, "-o", "small.png", "in.png")
    eigenfaces("restore", "-o", "out.png", "small.png")
    assert (load("out.png") == load("in.png")).all()


def test_compare_ranks_the_ways(eigenfaces, face):
    said = eigenfaces("compare", "-o", "sheet.png", face).stdout
    db = {name: float(value) for name, value in re.findall(r"(\w+) +([\d.]+) dB", said)}
    assert db["compressed"] < db["paper"] < db["bicubic"] < db["restored"]
    assert (load("sheet.png")[:, :120] == load(face)).all()


def test_a_file_of_version_1_opens(eigenfaces):
    weights = [65536, 32768, 0, -65536]
    sizes = {"kernel": 1, "width": 2, "height": 2, "channels": 1}
    text = json.dumps({"version": 1, "method": "phases", **sizes, "weights": weights})
    save_with_filter(Image.new("L", (1, 1), 255), text)
    eigenfaces("restore", "-o", "out.png", "small.png")
    assert load("out.png").tolist() == [[255, 191], [128, 0]]


@pytest.mark.parametrize(
    "fault", ["cut", "flipped", "stripped", "resized", "empty", "missing", "later", "weights"]
)
def test_a_damaged_file_gets_one_line(eigenfaces, face, fault):
    eigenfaces("compress", "-o", "small.png", face)
    path, image = Path("small.png"), Image.open("small.png").copy()
    whole, text = path.read_bytes(), image.info["eigenfaces"]
    {
        "cut": lambda: path.write_bytes(whole[:-100]),
        "flipped": lambda: path.write_bytes(whole[:-99] + bytes([whole[-99] ^ 1]) + whole[-98:]),
        "stripped": lambda: image.save(path),
        "resized": lambda: save_with_filter(image.resize((9, 9)), text),
        "empty": lambda: path.write_bytes(b""),
        "missing": path.unlink,
        "later": lambda: save_with_filter(image, text.replace('"version":1', '"version":2')),
        "weights": lambda: save_with_filter(image, text.replace("[", "[1,")),
    }[fault]()
    (line,) = eigenfaces("restore", "-o", "out.png", path, status=1).stderr.splitlines()
    assert "small.png" in line
    assert not Path("out.png").exists()


def test_nothing_is_overwritten_unasked(eigenfaces, face):
    before = face.read_bytes()
    Path("small.png").write_text("mine")
    eigenfaces("compress", "-o", "small.png", face, status=1)
    eigenfaces("compress", "--force", "-o", "./face.png", face, status=2)
    eigenfaces("compress", "-o", "small.jpg", face, status=2)
    assert (Path("small.png").read_text(), face.read_bytes()) == ("mine", before)
    eigenfaces("compress", "--force", "-o", "small.png", face)
    assert Image.open("small.png").size == (60, 70)

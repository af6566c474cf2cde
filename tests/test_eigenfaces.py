"""Recognition and figures, on made-up people and against the same sums in NumPy."""

import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

PEOPLE, IMAGES = 10, 8


def smooth(rng, side):
    coarse = Image.fromarray(rng.normal(size=(5, 5)).astype(np.float32))
    return np.asarray(coarse.resize((side, side), Image.BICUBIC))


def make_people(side=16):
    """Hard enough that most tests get some wrong."""
    rng = np.random.default_rng(1)
    looks = [smooth(rng, side) for _ in range(PEOPLE)]
    varied = [[18 * look + 30 * smooth(rng, side) for _ in range(IMAGES)] for look in looks]
    noise = rng.normal(0, 3, (PEOPLE, IMAGES, side, side))
    return np.clip(120 + np.array(varied) + noise, 0, 255).astype(np.uint8)


def save(images, folder, pattern):
    for person, number in np.ndindex(images.shape[:2]):
        path = folder / pattern.format(person=person, number=number + 1)
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(images[person, number]).save(path)
    return folder


@pytest.fixture(scope="module")
def images():
    return make_people()


@pytest.fixture(scope="module")
def data(images, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    save(images, folder / "lfwcrop", "Person{person}x_{number:04}.pgm")
    save(images, folder / "orl", "s{person}/{number}.pgm")
    return folder


def counts(done):
    return [int(right) for right in re.findall(r"(\d+)/\d+", done.stdout)]


def nearest(images, trains, asks, share, k, centre=True):
    """Eigenfaces and the vote, as the second paper tells them."""
    x = images.reshape(PEOPLE * IMAGES, -1).astype(float)
    labels = np.repeat(np.arange(PEOPLE), IMAGES)
    x -= x[trains].mean(0) * centre
    _, singular, basis = np.linalg.svd(x[trains], full_matrices=False)
    order = np.searchsorted((singular**2).cumsum() / (singular**2).sum(), share) + 1
    z = x @ basis[:order].T
    right = 0
    for i in np.flatnonzero(asks):
        distances = np.linalg.norm(z[trains] - z[i], axis=1)
        near = distances.argsort()[:k]
        votes = {c: distances[near][labels[trains][near] == c] for c in labels[trains][near]}
        right += min(votes, key=lambda c: (-len(votes[c]), votes[c].mean())) == labels[i]
    return right


RANKS = np.tile(np.arange(IMAGES), PEOPLE)
ROUNDS = {
    "split": [RANKS >= 6],
    "folds": [fold == RANKS % 3 for fold in range(3)],
    "leave-one-out": list(np.eye(PEOPLE * IMAGES, dtype=bool)),
}


@pytest.mark.parametrize(
    ("test", "pixels", "k"),
    [
        ("split", "centre", 1),
        ("split", "raw", 2),
        ("folds", "centre", 4),
        ("folds", "raw", 1),
        ("leave-one-out", "centre", 3),
    ],
)
def test_nearest_agrees_with_numpy(eigenfaces, test, pixels, k):
    images = make_people(side=7)
    save(images, Path("faces"), "s{person}/{number}.pgm")
    options = ["--test", test, "--folds", 3, "--pixels", pixels, "-k", k]
    done = eigenfaces("nearest", *options, "--share", "0.79:0.99:0.2", "faces")
    assert counts(done) == [
        sum(nearest(images, ~asks, asks, share, k, pixels == "centre") for asks in ROUNDS[test])
        for share in (0.79, 0.99)
    ]


def test_an_image_in_the_training_set_finds_itself(eigenfaces, data):
    def right(test):
        return counts(eigenfaces("nearest", "--test", test, "--share", 1, data / "orl"))

    assert right("in-training") == [80] * 3
    assert right("in-pca") == right("leave-one-out") != [80] * 3


def test_first_table_agrees_with_numpy(eigenfaces, data, images, root):
    script = root / "tools/eigenfaces/table_numpy.py"
    command = ["env", "OPENBLAS_NUM_THREADS=1", sys.executable, script, data]
    expected = subprocess.check_output(command, text=True)
    assert expected in eigenfaces("papers", "--only", "table", data).stdout

    # As published, the set also has people with too few images, and with more.
    shutil.copytree(data / "lfwcrop", "lfwcrop")
    for name in ("Aaron_0001.pgm", "Person3x_0009.pgm", "Person4y_0001.pgm"):
        Image.fromarray(images[0, 0]).save(f"lfwcrop/{name}")
    assert expected in eigenfaces("papers", "--only", "table", ".").stdout


@pytest.mark.parametrize("distance", [[], ["--gamma", 0]])
def test_a_sweep_equals_its_shares_one_by_one(eigenfaces, data, distance):
    def right(share, *more):
        options = ["--shifts", "2x3", "--pixels", "centre", "--share", share, *more]
        return counts(eigenfaces("subspaces", *options, data / "lfwcrop"))

    swept = right("0.7:1:0.1", *distance)
    one_by_one = ["--gamma", 1e-9] if distance else []  # the library's own distance
    assert swept == [right(share, *one_by_one)[0] for share in (0.7, 0.8, 0.9, "100%")]
    assert len(set(swept)) > 1


def test_trials_follow_the_seed_and_not_the_threads(eigenfaces, data):
    def run(seed, threads):
        options = ["--trials", 5, "--group", 5, "--seed", seed, "-j", threads, "--shifts", 2]
        return eigenfaces("subspaces", *options, data / "orl").stdout

    assert run(1, 1) == run(1, 3) != run(2, 1)
    assert "/100 " in run(1, 1)


def test_layouts_and_formats_give_one_result(eigenfaces, data, images):
    save(images, Path("mine"), "Zoë {person}x ({number}).PNG")
    Path("mine/.DS_Store").write_text("x")
    Path("mine/README").write_text("x")
    results = {eigenfaces("nearest", f).stdout for f in ("mine/", data / "orl", data / "lfwcrop")}
    assert len(results) == 1


def test_photos_are_named(eigenfaces, data):
    photos = [data / "orl/s3/1.pgm", data / "orl/s3/2.pgm"]
    assert eigenfaces("nearest", data / "orl", *photos).stdout == "".join(
        f"{photo}\ts3\n" for photo in photos
    )
    ranked = eigenfaces("subspaces", data / "orl", *photos).stdout.split()
    assert ranked[1] == "s3"
    assert ranked[::2] == sorted(ranked[::2])


def test_engines_tell_real_faces_apart(eigenfaces, media, engine):
    for name, path, (x, y, side) in [
        ("collins", media.astronaut, (160, 50, 130)),
        ("hopper", media.hopper, (150, 100, 230)),
    ]:
        Path("faces", name).mkdir(parents=True)
        for i in range(4):
            box = (x + i, y + i % 2, x + side - i, y + side - i)
            Image.open(path).resize((80, 80), box=box).save(f"faces/{name}/{i}.png")
    assert counts(eigenfaces("subspaces", "--engine", engine, "faces")) == [4]


def test_show_draws_the_true_mean(eigenfaces, data, images):
    eigenfaces("show", "-o", "out", data / "orl")
    mean = np.asarray(Image.open("out/mean.png").resize((16, 16), Image.NEAREST))
    assert np.abs(mean - images.mean((0, 1))).max() <= 0.501
    assert "not empty" in eigenfaces("show", "-o", "out", data / "orl", status=1).stderr
    assert "Nobody" in eigenfaces("show", "-n", "Nobody", "-o", "x", data / "orl", status=1).stderr


def test_show_draws_a_person_of_a_gallery(eigenfaces, eigentrack, media):
    eigentrack("enroll", "-g", "g.db", "--engine", "classic", "--name", "Zoë", media.carphone)
    eigenfaces("show", "--name", "Zoe\u0308", "-o", "out", "g.db")
    assert np.asarray(Image.open("out/person.png")).std() > 10


def test_papers_draws_everything(eigenfaces, data):
    done = eigenfaces("papers", "-o", "out", data, env={"EIGENTRACK_MODELS": "none"})
    assert "needs the nets" in done.stdout
    assert "nan" not in done.stdout
    charts, pictures = list(Path("out").glob("*.svg")), list(Path("out").glob("*.png"))
    assert (len(charts), len(pictures)) == (12, 5)
    for chart in charts:
        assert ET.parse(chart).getroot().tag.endswith("svg")
        assert "nan" not in chart.read_text()


def test_a_file_of_splits_is_followed(eigenfaces, images):
    save(images, Path("orl"), "s{person}/{number}.pgm")
    versions = ("original", "compressed", "restored")
    lines = [f"{version} s{i} 8 2 3 4 6 7" for version in versions for i in range(PEOPLE)]
    Path("orl-splits.txt").write_text("# a comment\r\n" + "\r\n".join(lines))
    asks = np.isin(RANKS, (0, 4))
    said = eigenfaces("papers", "--only", "b", ".").stdout
    assert re.search(rf"original +{nearest(images, ~asks, asks, 0.85, 1)} of 20", said)
    Path("orl-splits.txt").write_text("\noriginal s1 1 1 2 3 4 5")
    assert "orl-splits.txt:2" in eigenfaces("papers", "--only", "b", ".", status=1).stderr


@pytest.mark.parametrize("command", ["nearest", "subspaces"])
@pytest.mark.parametrize("fault", ["size", "few", "damaged"])
def test_a_bad_set_gets_one_line_with_the_file(eigenfaces, images, command, fault):
    save(images[:2], Path("faces"), "s{person}/{number}.pgm")
    path = Path("faces/t/odd.png" if fault == "few" else "faces/s1/odd.png")
    path.parent.mkdir(exist_ok=True)
    Image.new("L", (16, 17 if fault == "size" else 16)).save(path)
    if fault == "damaged":
        path.write_text("not a picture")
    (line,) = eigenfaces(command, "faces", status=1).stderr.splitlines()
    assert str(path) in line


@pytest.mark.parametrize("command", ["nearest", "subspaces"])
def test_blank_images_span_nothing(eigenfaces, command):
    save(np.zeros((2, 2, 4, 4), np.uint8), Path("faces"), "s{person}/{number}.pgm")
    assert set(counts(eigenfaces(command, "faces"))) == {2}


@pytest.mark.parametrize(
    "options",
    [
        "--share 0",
        "--share 1:0.5",
        "--share 0.1:1:1e-30",
        "--shifts 0",
        "--shifts 2x",
        "--gamma -1",
    ],
)
def test_wrong_usage(eigenfaces, options):
    assert options.split()[0] in eigenfaces("subspaces", *options.split(), ".", status=2).stderr

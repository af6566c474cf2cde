"""The first table of `eigenfaces papers`, by the same steps in NumPy: its check and its yardstick.

Usage: table_numpy.py DATA
"""

import sys
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[np.float64]
GROUP, IMAGES = 10, 8
EXTENSIONS = [(1, False), (2, True), (2, False), (3, False), (4, False)]  # p, and whether SIED


def fit(images: Array, p: int) -> Array:
    """The components of the images' shifted copies, one a row."""
    height, width = images.shape[1] - p + 1, images.shape[2] - p + 1
    views = sliding_window_view(images, (height, width), (1, 2)).reshape(-1, height * width)
    values, vectors = np.linalg.eigh(views @ views.T)
    kept = values > 1e-10 * values[-1]
    components: Array = (vectors[:, kept] / np.sqrt(values[kept])).T @ views
    return components


def distances(known: Array, unknown: Array, p: int) -> Array:
    """Squared, from each known person (the rows) to each unknown one, in one large product."""
    a, b = [fit(images, p) for images in known], [fit(images, p) for images in unknown]
    la, lb = np.array([len(u) for u in a]), np.array([len(u) for u in b])
    squares = (np.vstack(a) @ np.vstack(b).T) ** 2
    sums = np.add.reduceat(np.add.reduceat(squares, la.cumsum() - la), lb.cumsum() - lb, axis=1)
    result: Array = la[:, None] + lb - 2 * sums
    return result


def right(table: Array) -> int:
    return int((table.argmin(axis=0) == np.arange(len(table))).sum())


def score(group: Array, pixels: str, p: int, single: bool) -> int:
    if pixels == "normalise":
        group = (group - 128) / 128
    first, second = (half[:, :1] if single else half for half in np.split(group, 2, axis=1))
    if pixels != "centre":
        table = distances(first, second, p)
        return right(table) + right(table.T)
    return sum(
        right(distances(known - known.mean((0, 1)), unknown - known.mean((0, 1)), p))
        for known, unknown in ((first, second), (second, first))
    )


def main() -> None:
    paths = sorted((Path(sys.argv[1]) / "lfwcrop").glob("*.pgm"))
    del paths[len(paths) - len(paths) % (GROUP * IMAGES) :]
    images = np.array([np.asarray(Image.open(path)) for path in paths], np.float64)
    groups = images.reshape(-1, GROUP, IMAGES, *images.shape[1:])
    for pixels in ("raw", "centre", "normalise"):
        counts = (sum(score(g, pixels, p, single) for g in groups) for p, single in EXTENSIONS)
        print(f"{pixels:10}" + "".join(f"{count:11}" for count in counts))


if __name__ == "__main__":
    main()

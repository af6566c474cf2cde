"""What eigentrack is timed against: the same job, written with OpenCV.

neural   YuNet, SFace and ByteTrack, tuned for speed. Pictures are searched at 640 pixels wide
         on every third frame, and a track is embedded twice a second and named by its mean.
classic  The cascade that eigentrack uses and OpenCV's eigenface recogniser, on every frame.
"""

import argparse
import csv
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Sighting = tuple[str, Array]  # a name and a box
PHOTOS = {".jpg", ".jpeg", ".png"}


def read(path: Path, every: int) -> Iterator[tuple[float, Array | None]]:
    """Every frame's time, and the pixels of one in `every`. The rest are decoded and no more."""
    if path.suffix.lower() in PHOTOS:
        yield 0, cv2.imread(str(path))
        return
    capture = cv2.VideoCapture(str(path))
    for number, _ in enumerate(iter(capture.grab, False)):
        wanted = number % every == 0
        yield capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, capture.retrieve()[1] if wanted else None


def portraits(folder: Path) -> Iterator[tuple[str, Array]]:
    """Names and pictures from FOLDER/NAME.jpg and FOLDER/NAME/*."""
    for path in sorted([*folder.glob("*.*"), *folder.glob("*/*.*")]):
        name = path.stem if path.parent == folder else path.parent.name
        yield from ((name, image) for _, image in read(path, 5) if image is not None)


def largest(faces: Array) -> Array:
    return np.asarray(faces[faces[:, 2].argmax()])


@dataclass
class Track:
    total: Array
    next_look: float = 0


class Neural:
    WIDTH, EVERY, LOOK_SECONDS, SAME_PERSON = 640, 3, 0.5, 0.45

    def __init__(self) -> None:
        nets = Path(os.environ["EIGENTRACK_MODELS"])
        yunet, sface = "face_detection_yunet_2023mar.onnx", "face_recognition_sface_2021dec.onnx"
        self.yunet = cv2.FaceDetectorYN.create(str(nets / yunet), "", (320, 320), 0.6)
        self.sface = cv2.FaceRecognizerSF.create(str(nets / sface), "")

    def find(self, image: Array) -> Array:
        """Rows of a box, five landmarks and a score."""
        shrink = max(1, image.shape[1] / self.WIDTH)
        if shrink > 1:
            image = cv2.resize(image, None, fx=1 / shrink, fy=1 / shrink)
        self.yunet.setInputSize((image.shape[1], image.shape[0]))
        _, faces = self.yunet.detect(image)
        if faces is None:
            return np.empty((0, 15), np.float32)
        faces[:, :14] *= shrink
        return np.asarray(faces)

    def embed(self, image: Array, face: Array) -> Array:
        features = self.sface.feature(self.sface.alignCrop(image, face)).ravel()
        return np.asarray(features / np.linalg.norm(features))

    def enroll(self, folder: Path, gallery: Path) -> None:
        totals: dict[str, Array] = {}
        for name, image in portraits(folder):
            if len(faces := self.find(image)):
                totals[name] = totals.get(name, 0) + self.embed(image, largest(faces))
        means = [total / np.linalg.norm(total) for total in totals.values()]
        with gallery.open("wb") as file:
            np.savez(file, names=list(totals), means=means)

    def track(self, gallery: Path, path: Path) -> Iterator[list[Sighting]]:
        with np.load(gallery) as saved:
            names, means = saved["names"], saved["means"]
        tracks: dict[int, Track] = {}
        seen: list[Sighting] = []
        follow = Follower(path.suffix.lower() in PHOTOS)
        for time, image in read(path, self.EVERY):
            if image is not None:
                seen = []
                for number, face in follow(self.find(image)):
                    track = tracks.setdefault(number, Track(np.zeros(means.shape[1])))
                    if time >= track.next_look:
                        track.total += self.embed(image, face)
                        track.next_look = time + self.LOOK_SECONDS
                    cosines = means @ track.total / np.linalg.norm(track.total)
                    known = cosines.max() >= self.SAME_PERSON
                    seen.append((names[cosines.argmax()] if known else "", face[:4]))
            yield seen


class Follower:
    """Numbers faces by their tracks. A photo is spared the slow import of the tracker."""

    def __init__(self, photo: bool) -> None:
        self.library = None if photo else __import__("supervision")
        self.tracker = self.library.ByteTrack(frame_rate=10) if self.library else None

    def __call__(self, faces: Array) -> list[tuple[int, Array]]:
        if not self.library or not self.tracker:
            return list(enumerate(faces))
        corners = np.hstack([faces[:, :2], faces[:, :2] + faces[:, 2:4]])
        rows = np.arange(len(faces))
        boxes = self.library.Detections(corners, confidence=faces[:, 14], class_id=rows)
        followed = self.tracker.update_with_detections(boxes)
        return [(followed.tracker_id[i], faces[followed.class_id[i]]) for i in range(len(followed))]


class Classic:
    def __init__(self, cascade: str) -> None:
        self.cascade = cv2.CascadeClassifier(cascade)
        self.recogniser = cv2.face.EigenFaceRecognizer.create(80)

    def find(self, image: Array) -> Iterator[tuple[Array, Array]]:
        """Boxes and their crops, with the settings of OpenCV's face detection sample."""
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        for box in self.cascade.detectMultiScale(grey, 1.1, 3, minSize=(30, 30)):
            x, y, w, h = box
            yield box, cv2.resize(grey[y : y + h, x : x + w], (64, 64))

    def enroll(self, folder: Path, gallery: Path) -> None:
        labels: dict[str, int] = {}
        crops, owners = [], []
        for name, image in portraits(folder):
            if found := list(self.find(image)):
                crops.append(max(found, key=lambda face: face[0][2])[1])
                owners.append(labels.setdefault(name, len(labels)))
        self.recogniser.train(crops, np.array(owners))
        for name, label in labels.items():
            self.recogniser.setLabelInfo(label, name)
        self.recogniser.write(str(gallery))

    def name(self, crop: Array) -> str:
        return str(self.recogniser.getLabelInfo(self.recogniser.predict(crop)[0]))

    def track(self, gallery: Path, path: Path) -> Iterator[list[Sighting]]:
        self.recogniser.read(str(gallery))
        for _, image in read(path, 1):
            if image is not None:
                yield [(self.name(crop), box) for box, crop in self.find(image)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["enroll", "track"])
    parser.add_argument("gallery", type=Path)
    parser.add_argument("input", type=Path)
    parser.add_argument("--cascade", help="run the classic pipeline with this XML file")
    args = parser.parse_args()
    engine = Classic(args.cascade) if args.cascade else Neural()
    if args.job == "enroll":
        engine.enroll(args.input, args.gallery)
        return
    writer = csv.writer(sys.stdout)
    for frame, seen in enumerate(engine.track(args.gallery, args.input)):
        writer.writerows([frame, name, *(f"{n:.1f}" for n in box)] for name, box in seen)


if __name__ == "__main__":
    main()

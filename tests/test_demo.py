"""`make demo` gives the same names with either engine."""

import csv
from collections import Counter
from pathlib import Path

# The film's four shots of 90 frames, and who is in each, from the left.
SHOTS = [["Passenger"], ["unknown-1"], ["unknown-2"], ["unknown-2", "Passenger", "unknown-1"]]


def test_the_passenger_is_named_and_the_strangers_are_not(
    program, eigentrack, ffprobe, root, media, engine
):
    # With no engine chosen and no nets to be had, the demo must fall back by itself.
    env = (
        {"ENGINE": engine} if engine == "neural" else {"ENGINE": None, "EIGENTRACK_MODELS": "none"}
    )
    said = program(root / "samples/demo.sh")(eigentrack, media.folder, "demo", env=env).stdout
    assert ("Running the classic engine" in said) == (engine == "classic")
    assert "Passenger" in said.partition("Who appears when")[2]

    with Path("demo/faces.csv").open() as file:
        rows = list(csv.DictReader(file))
    seen = Counter()
    for row in rows:
        shot = int(row["frame"]) // 90
        place = int((float(row["x"]) + float(row["w"]) / 2) / 960 * len(SHOTS[shot]))
        expected = SHOTS[shot][place]
        if engine == "classic" and expected == "Passenger" and not row["name"]:
            continue  # in some encodings, the cascade takes the car's window for a face
        assert row["name"] == ("Passenger" if expected == "Passenger" else ""), row
        assert row["person"] == expected or engine == "classic", row
        seen[shot, place] += 1
    assert len(seen) == 6 and all(80 <= frames <= 90 for frames in seen.values()), seen

    query = "-show_entries stream=nb_frames -of csv=p=0 demo/annotated.mp4"
    assert ffprobe(*query.split()).stdout.strip() == "360"

"""Times eigentrack beside OpenCV and FFmpeg. `make bench` runs it.

Every figure is the median wall time of a whole process, start-up included, with the rivals taking
turns. It prints a table, and writes speed.json and speed.svg.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

Command = Sequence[object]
FFMPEG = ["ffmpeg", "-nostdin", "-v", "error", "-y"]
BASELINE = [sys.executable, Path(__file__).with_name("baseline.py")]
ENCODER = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "20"]  # as in src/video/
RACES = ["neural", "classic", "annotated", "photo"]
US = "eigentrack"


@dataclass
class Result:
    race: str
    input: str
    runner: str
    frames: int
    seconds: float
    megabytes: float

    @property
    def rate(self) -> float:
        return self.frames / self.seconds


def run(*command: object) -> tuple[float, float]:
    """The seconds that it took, and its peak memory in megabytes."""
    words = list(map(str, command))
    quiet = os.environ | {"OPENCV_LOG_LEVEL": "ERROR"}
    start = time.perf_counter()
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, env=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"failed: {' '.join(words)}")
    return seconds, usage.ru_maxrss * 1024 / 1e6


def count_frames(video: Path) -> int:
    query = "-v error -select_streams V:0 -count_packets -show_entries stream=nb_read_packets"
    answer = subprocess.check_output(["ffprobe", *query.split(), "-of", "json", video])
    return int(json.loads(answer)["streams"][0]["nb_read_packets"])


def sample_videos(media: Path, out: Path) -> list[Path]:
    """The demo film, and a cartoon at 720p."""
    run(Path(__file__).parents[2] / "samples/film.sh", media, out)
    return [out / "film.mp4", media / "bigbuckbunny.mp4"]


class Bench:
    def __init__(self, args: argparse.Namespace, work: Path) -> None:
        self.args, self.work = args, work
        samples = sample_videos(args.media, work)
        self.videos: list[Path] = args.videos or samples
        self.people: Path = args.people or work / "people"

    def enrolled(self, engine: str) -> tuple[Command, Command]:
        """Our command and the baseline's, each short of its input."""
        ours, theirs = self.work / f"{engine}.db", self.work / f"{engine}.yml"
        kind = ["--cascade", self.args.cascade] if engine == "classic" else []
        if not ours.exists():
            run(self.args.program, "enroll", "-q", "-g", ours, "--engine", engine, self.people)
            run(*BASELINE, *kind, "enroll", theirs, self.people)
        track = [self.args.program, "track", "-q", "--force", "-g", ours]
        return [*track, "-o", self.work / "faces.csv"], [*BASELINE, *kind, "track", theirs]

    def looped(self, video: Path, seconds: float) -> Path:
        path = self.work / "looped.mkv"
        run(
            *FFMPEG,
            "-stream_loop",
            -1,
            "-i",
            video,
            "-t",
            seconds,
            "-map",
            "V:0",
            "-c",
            "copy",
            path,
        )
        return path

    def runners(self, race: str, source: Path) -> dict[str, Command]:
        ours, theirs = self.enrolled("classic" if race == "classic" else "neural")
        if race == "annotated":
            out = self.work / "annotated.mp4"
            transcode = [*FFMPEG, "-i", source, *ENCODER, out]
            return {US: [*ours, "-o", out, source], "FFmpeg transcoding": transcode}
        rival = "OpenCV on every frame" if race == "classic" else "OpenCV tuned"
        runners: dict[str, Command] = {US: [*ours, source], rival: [*theirs, source]}
        if race == "neural":
            runners["decoding alone"] = [*FFMPEG, "-i", source, "-f", "null", "-"]
        return runners

    def heat(self, race: str, name: str, source: Path) -> Iterator[Result]:
        runners, frames = self.runners(race, source), count_frames(source)
        rounds = [[run(*command) for command in runners.values()] for _ in range(self.args.repeat)]
        for runner, runs in zip(runners, zip(*rounds, strict=True), strict=True):
            seconds, megabytes = zip(*runs, strict=True)
            yield Result(race, name, runner, frames, statistics.median(seconds), max(megabytes))

    def heats(self, race: str) -> Iterator[list[Result]]:
        if race == "photo":
            photo = self.args.photo or self.args.media / "grace_hopper.jpg"
            yield list(self.heat(race, photo.stem, photo))
            return
        # The slower rivals get shorter clips.
        seconds = self.args.seconds / {"neural": 1, "annotated": 3, "classic": 12}[race]
        for video in self.videos:
            yield list(self.heat(race, video.stem, self.looped(video, seconds)))


def draw(heats: list[list[Result]], path: Path) -> None:
    """A panel for each input of the neural race, or of whichever was run first."""
    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "eigentrack"})
    heats = [heat for heat in heats if heat[0].race == heats[0][0].race]
    figure = Figure(figsize=(7, 0.4 + 1.2 * len(heats)), layout="constrained")
    for panel, heat in zip(figure.subplots(len(heats), squeeze=False)[:, 0], heats, strict=True):
        heat = sorted(heat, key=lambda result: result.rate)
        colours = ["#1a6fc4" if result.runner == US else "#b4b9c0" for result in heat]
        bars = panel.barh([r.runner for r in heat], [r.rate for r in heat], color=colours)
        panel.bar_label(bars, fmt="{:,.0f}", padding=4)
        panel.set_title(heat[0].input, loc="left", fontsize=10, weight="bold", parse_math=False)
        panel.set(xticks=[], frame_on=False, xmargin=0.1)
        panel.tick_params(length=0)
    figure.supxlabel("frames a second, start-up included", fontsize=10)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="*", type=Path, help="in place of the samples")
    parser.add_argument("--people", type=Path, help="a folder to enrol in place of the sample")
    parser.add_argument("--photo", type=Path, help="a JPEG or PNG in place of the sample")
    parser.add_argument("--race", action="append", choices=RACES, help="run only this one")
    parser.add_argument("--seconds", type=float, default=60, help="loop videos to this length")
    parser.add_argument("--repeat", type=int, default=3, help="runs of each command")
    for given_by_make in ("--program", "--media", "--cascade", "--out"):
        parser.add_argument(given_by_make, type=Path, required=True)
    return parser.parse_args()


def main() -> None:
    args = parse()
    work = args.out / "work"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    bench, heats = Bench(args, work), []
    print("| Race | Input | Runner | Seconds | Frames a second | Our rate over its | Peak MB |")
    print("|---|---|---|--:|--:|--:|--:|")
    for race in args.race or RACES:
        for heat in bench.heats(race):
            heats.append(heat)
            for r in heat:
                figures = f"{r.seconds:.2f} | {r.rate:,.0f} | {heat[0].rate / r.rate:.2f}"
                print(
                    f"| {race} | {r.input} | {r.runner} | {figures} | {r.megabytes:.0f} |",
                    flush=True,
                )
    results = [asdict(result) for heat in heats for result in heat]
    (args.out / "speed.json").write_text(json.dumps(results, indent=1))
    draw(heats, args.out / "speed.svg")
    shutil.rmtree(work)
    print(f"\nWrote speed.json and speed.svg in {args.out}")


if __name__ == "__main__":
    main()

"""Each format, read back by the program that it is meant for. The faces come from a CSV file, so
that every value is known."""

import csv
import json
import shutil
from pathlib import Path
from urllib.parse import unquote, urlparse

import numpy as np
import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

RATE, FRAMES = 60, 240
# Name, first frame, last frame, box.
PARTS = [
    ("Zoë 李 & <x>", 0, 59, (20, 60, 50, 60)),
    ("=1+1", 31, 100, (200, 60, 40, 50)),
    ("{\\b1}\\N", 122, 122, (120, 80, 30, 30)),
    ('</script>"a;b", -->', 180, 239, (100, 100, 50, 50)),
]
NAMES = [part[0] for part in PARTS]
SOURCE = "-a #1 & é?.mp4"


def write_script(path, rows):
    with Path(path).open("w", newline="") as file:
        csv.writer(file).writerows(rows)


@pytest.fixture(scope="module")
def out(tmp_path_factory, eigentrack, ffmpeg):
    folder = tmp_path_factory.mktemp("exports")
    ffmpeg("-f", "lavfi", "-i", f"color=black:320x180:{RATE}:{FRAMES / RATE}", folder / SOURCE)
    rows = [
        (frame, track, name, *box)
        for track, (name, first, last, box) in enumerate(PARTS, 1)
        for frame in range(first, last + 1)
    ]
    write_script(folder / "script.csv", [["frame", "track", "name", "x", "y", "w", "h"], *rows])
    (folder / "out").mkdir()
    endings = ["csv", "ranges.csv", "json", "html", "ass", "vtt", "txt", "xml", "otio", "mkv"]
    outputs = [f"-oout/a.{ending}" for ending in endings]
    eigentrack("track", "--from", "script.csv", *outputs, "--", SOURCE, cwd=folder)
    return folder / "out"


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "window-size=1400,900"):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def test_ranges(out):
    rows = list(csv.DictReader((out / "a.ranges.csv").read_text().splitlines()))
    (source,) = json.loads((out / "a.json").read_text())["sources"]
    assert source["source"] == SOURCE
    assert [span["name"] for span in source["ranges"]] == NAMES
    for row, span, (_, first, last, _) in zip(rows, source["ranges"], PARTS, strict=True):
        expected = [first, last, round(first / RATE, 3), round((last + 1) / RATE, 3)]
        keys = ["first_frame", "last_frame", "start", "end"]
        assert [float(row[key]) for key in keys] == [span[key] for key in keys] == expected


@pytest.mark.parametrize("name", ["a.csv", "a.ranges.csv"])
def test_no_cell_is_a_formula(out, name):
    cells = {cell for row in csv.reader((out / name).read_text().splitlines()) for cell in row}
    assert {"'=1+1", f"'{SOURCE}", NAMES[0], NAMES[3]} <= cells
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_our_csv_reads_back_unchanged(out, eigentrack):
    done = eigentrack("track", "--from", "out/a.csv", "-ocsv:-", "--", SOURCE, cwd=out.parent)
    assert done.stdout == (out / "a.csv").read_text()


def test_cvat_in_datumaro(out):
    import datumaro

    boxes = {
        (item.attributes["frame"], box.attributes["name"], tuple(box.get_bbox()))
        for item in datumaro.Dataset.import_from(str(out / "a.xml"), "cvat")
        for box in item.annotations
        if not box.attributes["outside"]
    }
    assert boxes == {
        (frame, name, box) for name, first, last, box in PARTS for frame in range(first, last + 1)
    }


def test_mot_in_trackeval(out):
    import trackeval

    for folder in ("gt/a/gt", "trackers/ours/data"):
        Path(folder).mkdir(parents=True)
    shutil.copy(out / "a.txt", "trackers/ours/data")
    truth = [
        (frame + 1, 10 + person, x + 1, y + 1, w, h, 1, 1, 1)
        for person, (_, first, last, (x, y, w, h)) in enumerate(PARTS)
        for frame in range(first, last + 1)
    ]
    write_script("gt/a/gt/gt.txt", truth)
    folders = {"GT_FOLDER": "gt", "TRACKERS_FOLDER": "trackers", "SKIP_SPLIT_FOL": True}
    dataset = trackeval.datasets.MotChallenge2DBox(folders | {"SEQ_INFO": {"a": FRAMES}})
    data = dataset.get_preprocessed_seq_data(dataset.get_raw_seq_data("ours", "a"), "pedestrian")
    scores = trackeval.metrics.CLEAR().eval_sequence(data)
    assert (scores["CLR_TP"], scores["MOTA"], scores["MOTP"]) == (len(truth), 1, 1)


def test_otio_in_opentimelineio(out):
    import opentimelineio

    (clip,) = opentimelineio.adapters.read_from_file(str(out / "a.otio")).find_clips()
    assert unquote(urlparse(clip.media_reference.target_url).path) == str(out.parent / SOURCE)
    assert clip.duration().to_frames() == FRAMES
    spans = [(marker.name, marker.marked_range) for marker in clip.markers]
    assert [
        (name, span.start_time.to_frames(RATE), span.end_time_inclusive().to_frames(RATE))
        for name, span in spans
    ] == [part[:3] for part in PARTS]


def luma(ffmpeg, *arguments, cwd=None):
    raw = ffmpeg(*arguments, "-f", "rawvideo", "-pix_fmt", "gray", "-", text=False, cwd=cwd).stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, 180, 320).astype(int)


def test_subtitles_and_video_mark_the_very_frames(out, ffmpeg):
    played = luma(ffmpeg, "-i", out.parent / SOURCE, "-vf", "ass=a.ass", cwd=out)
    burnt = luma(ffmpeg, "-i", out / "a.mkv")
    assert len(burnt) == FRAMES and np.abs(played - burnt).mean(axis=(1, 2)).max() < 1
    for frames in (played, burnt):
        for _, first, last, (x, y, _, h) in PARTS:
            marked = frames[:, y + 20 : y + h, x - 1].min(axis=1) > 40
            assert list(np.flatnonzero(marked)) == list(range(first, last + 1))


def drawn(eigentrack, name, picture="black.png", box=(40, 100, 20, 20)):
    write_script("one.csv", [["frame", "name", "x", "y", "w", "h"], (0, name, *box)])
    done = eigentrack("track", "--from", "one.csv", "-fo", "drawn.png", picture)
    assert "warning" not in done.stderr
    return Image.open("drawn.png").convert("L").point(lambda value: 255 * (value > 30)).getbbox()


def test_every_character_of_a_name_is_drawn_on_one_line(eigentrack):
    Image.new("RGB", (640, 360)).save("black.png")
    plain = drawn(eigentrack, "ab")
    for name in ("a{\\b1}b", "a\\N\\hb", "a李李李b", "a{}{}b"):
        _, top, right, _ = drawn(eigentrack, name)
        assert abs(top - plain[1]) <= 2 and right > plain[2] + 20, name


@pytest.mark.parametrize("corner", [(-5, -5), (625, -5), (-5, 345), (625, 345)])
def test_a_name_stays_in_the_picture(eigentrack, corner):
    Image.new("RGB", (640, 360)).save("black.png")
    whole, at_edge = (
        drawn(eigentrack, "A long name", box=(*at, 20, 20)) for at in ((99, 99), corner)
    )
    assert at_edge[2] - at_edge[0] >= whole[2] - whole[0] - 1


def test_boxes_follow_pixels_that_are_not_square(eigentrack, ffmpeg):
    ffmpeg("-f", "lavfi", "-i", "color=black:320x180:25:0.08,setsar=2", "wide.mp4")
    write_script("one.csv", [["frame", "name", "x", "y", "w", "h"], (0, "I", 100, 80, 60, 50)])
    eigentrack("track", "--from", "one.csv", "-o", "a.y4m", "wide.mp4")
    columns = np.flatnonzero(luma(ffmpeg, "-i", "a.y4m")[0, 100] > 15)
    assert list(columns) == [99, 160]


def test_vtt_in_chromium(out, browser):
    browser.get("about:blank")
    cues = browser.execute_async_script(
        """const [text, done] = arguments, track = document.createElement("track");
        document.body.appendChild(document.createElement("video")).append(track);
        track.src = URL.createObjectURL(new Blob([text]));
        track.onload = () => done([...track.track.cues].map(
            (cue) => [cue.startTime, cue.endTime, cue.getCueAsHTML().textContent]));
        track.track.mode = "hidden";""",
        (out / "a.vtt").read_text(),
    )
    assert [(round(start * RATE), round(end * RATE), text) for start, end, text in cues] == [
        (0, 31, NAMES[0]),
        (31, 60, f"{NAMES[0]}, {NAMES[1]}"),
        (60, 101, NAMES[1]),
        (122, 123, NAMES[2]),
        (180, 240, NAMES[3]),
    ]


def shown_names(browser):
    names = "[...document.querySelectorAll('li:not([hidden]) b')].map((b) => b.textContent)"
    return browser.execute_script("return " + names)


def test_a_click_in_the_report_plays_there(out, browser):
    shutil.copytree(out.parent, "moved")
    browser.get(Path("moved/out/a.html").absolute().as_uri())
    assert sorted(shown_names(browser)) == sorted(NAMES)
    lane = browser.find_element(By.CSS_SELECTOR, "li svg")
    webdriver.ActionChains(browser).move_to_element_with_offset(
        lane, lane.size["width"] / 8, 0
    ).click().perform()
    WebDriverWait(browser, 60).until(lambda _: browser.execute_script("return video.played.length"))
    assert browser.execute_script("return video.played.start(0)") == pytest.approx(2.5, abs=0.05)
    browser.find_element(By.ID, "search").send_keys("zoe")
    assert shown_names(browser) == NAMES[:1]
    assert browser.get_log("browser") == []


def test_the_report_of_a_folder_shows_portraits_and_photos(eigentrack, duo, media, browser):
    eigentrack("track", "-g", duo.gallery, "-o", "a.html", duo.film, media.astronaut)
    browser.get(Path("a.html").absolute().as_uri())
    rows = [row.text for row in browser.find_elements(By.TAG_NAME, "li")]
    assert rows == ["Grace\n2.0 s · 1 appearance", "unknown-1\n2.0 s · 1 appearance · 1 photo"]
    browser.find_element(By.CSS_SELECTOR, "option[value='1']").click()
    assert shown_names(browser) == ["unknown-1"]
    browser.find_element(By.CSS_SELECTOR, "li button").click()
    widths = "return [...document.images].map((image) => image.naturalWidth)"
    WebDriverWait(browser, 60).until(lambda _: browser.execute_script(widths) == [512, 128])

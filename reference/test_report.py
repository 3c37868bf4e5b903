"""The report in headless Chromium, and our UMAP against umap-learn."""

import csv
import json
import os
import shutil

import numpy as np
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect, sync_playwright

MARKUP, FORMULA = "</script><b>", "=1+1"
SMALL = "--model yolo11n --size 64 --steps 2 --count 12 --embedder none --threads 1 --json".split()
PROMPTS = "--want", "night,fog", "--strategy", "manual"


def draw_dataset(folder):
    """Classes, files and tags whose names would run if they were not kept as text."""
    rng = np.random.default_rng(0)
    tags = [["file", MARKUP]]
    for split in "train", "val", "test":
        for kind in "images", "labels":
            (folder / split / kind).mkdir(parents=True)
        for number in range(8):
            name = f"{FORMULA}<b>{split}{'abcdefgh'[number]}"
            image = Image.fromarray(rng.integers(60, 140, (6, 8, 3), np.uint8)).resize((128, 96))
            x, y = rng.integers(8, 60, 2)
            ImageDraw.Draw(image).rectangle([x, y, x + 30, y + 30], "white", "black", 3)
            image.save(folder / split / "images" / f"{name}.jpg")
            label = f"{number % 2} {(x + 15) / 128} {(y + 15) / 96} {30 / 128} {30 / 96}"
            (folder / split / "labels" / f"{name}.txt").write_text(label)
            tags.append([f"{name}.jpg", [MARKUP, FORMULA][number % 2]])
    with open(folder / "tags.csv", "w", newline="") as file:
        csv.writer(file).writerows(tags)
    splits = {split: f"{split}/images" for split in ("train", "val", "test")}
    (folder / "data.yaml").write_text(json.dumps({**splits, "names": [MARKUP, FORMULA]}))


@pytest.fixture(scope="module")
def grow(blindspot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("grown")
    draw_dataset(folder / "data")

    def call(*options, out=folder / "run"):
        return blindspot("grow", folder / "data", "--out", out, *PROMPTS, *SMALL, *options)

    call.first, call.out = call(), folder / "run"
    return call


@pytest.fixture
def page(grow):
    """The run's report. The test fails if the page logs anything, or asks for anything but itself."""
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium")
    address = (grow.out / "report.html").as_uri()
    events = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(error.message))
        page.on("request", lambda request: events.append(request.url))
        page.goto(address)
        yield page
    assert events == [address]


def gallery_of(page):
    return page.locator(".gallery", has=page.get_by_role("heading", name="The images", exact=True))


def test_names_stay_text_and_fit_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    assert page.locator("b").count() == 0
    assert page.locator("script").count() == 1
    for name in MARKUP, FORMULA:
        expect(page.get_by_role("rowheader", name=name, exact=True).first).to_be_visible()
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_filters_and_boxes(page):
    gallery = gallery_of(page)
    cards = gallery.locator("article:visible")
    gallery.get_by_label("Verdict").select_option("kept")
    gallery.get_by_role("button", name="Show more").press("Enter")
    assert cards.locator(".badge").all_inner_texts() == ["kept"] * 12

    gallery.get_by_label("Class").select_option(MARKUP)
    assert 0 < cards.count() < 12
    assert all(MARKUP in card.locator("svg").last.text_content() for card in cards.all())
    gallery.get_by_label("Class").select_option("")
    gallery.get_by_label("Condition").select_option("night")
    assert 0 < cards.count() < 12

    expect(cards.locator("svg").first).to_be_visible()
    gallery.get_by_label("Boxes").press("Space")
    expect(cards.locator("svg").first).to_be_hidden()


def test_marked_images_leave_the_dataset(page, grow, tmp_path):
    def manifest(run):
        return {row["file"] for row in csv.DictReader((run / "dataset/manifest.csv").open())}

    marks = page.locator(".reject:visible input")
    for number in 0, 1, 2, 1:
        marks.nth(number).press("Space")
    expect(page.get_by_text("2 images marked.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the list").click()
    marked = set(download.value.path().read_text().split())
    assert len(marked) == 2 and marked < manifest(grow.out)

    out = shutil.copytree(grow.out, tmp_path / "run")
    arms = grow("--reject", download.value.path(), out=out)["arms"]
    assert manifest(out) == manifest(grow.out) - marked
    changed = [arm for arm in arms if arms[arm]["detector"] != grow.first["arms"][arm]["detector"]]
    assert changed == ["grown"]


def test_no_csv_cell_is_a_formula(grow):
    files = list(grow.out.rglob("*.csv"))
    assert {file.name for file in files} >= {"manifest.csv", "tags.csv"}
    cells = [cell for file in files for row in csv.reader(file.open()) for cell in row]
    assert f"'{FORMULA}" in cells
    assert [cell for cell in cells if cell.startswith("=")] == []


def test_report_writes_the_page_again_from_a_moved_folder(grow, blindspot, tmp_path):
    out = shutil.copytree(grow.out, tmp_path / "moved")
    (out / "report.html").unlink()
    assert blindspot("report", out).strip() == str(out / "report.html")
    assert (out / "report.html").read_text() == (grow.out / "report.html").read_text()


def test_umap_is_as_trustworthy_as_umap_learn(probe, tmp_path):
    from sklearn.datasets import load_digits
    from sklearn.manifold import trustworthiness
    from sklearn.preprocessing import normalize
    from umap import UMAP

    embeddings = normalize(load_digits().data[:560])
    (tmp_path / "embeddings.json").write_text(json.dumps(embeddings.tolist()))
    ours = np.array(json.loads(probe("umap", tmp_path / "embeddings.json", 0)))
    theirs = UMAP(random_state=0, n_jobs=1, compatibility_layout=True).fit_transform(embeddings)
    for neighbours in 5, 15:
        scores = [trustworthiness(embeddings, places, n_neighbors=neighbours) for places in (ours, theirs)]
        assert scores[0] == pytest.approx(scores[1], abs=0.02)

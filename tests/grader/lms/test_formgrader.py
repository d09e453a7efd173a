"""nbgrader's own tools on our course: the formgrader in a browser, and Validate."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from nbgrader.validator import Validator
from playwright.sync_api import expect, sync_playwright

from grader.course import Course
from tests.grader.lms.quiz import answer, canvas, canvas_sheet, collect, exported, run, saved

CHROMIUM = shutil.which("chromium")
TEMPLATE = Path(sys.modules["grader"].__file__).parent / "templates/nbgrader_config.py"


@pytest.fixture
def server(quiz, tmp_path):
    """A Jupyter server in the course's folder, with the kit's settings: its address and token."""
    shutil.copy(TEMPLATE, quiz.root)
    runtime = tmp_path / "runtime"
    command = [sys.executable, "-m", "jupyter_server", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    environment = {**os.environ, "JUPYTER_RUNTIME_DIR": str(runtime)}
    with subprocess.Popen(command, env=environment) as process:
        try:
            while not list(runtime.glob("jpserver-*-open.html")):
                assert process.poll() is None
                time.sleep(0.1)
            yield json.loads(next(runtime.glob("jpserver-*.json")).read_text())
        finally:
            process.kill()


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_a_mark_from_the_formgrader_survives_a_regrade_and_reaches_page_and_sheet(server):
    collect(canvas("101", "sums.ipynb", answer(prose="Because $x + x = 2x$.")))
    run("grade", "--jobs", "1")
    assert exported()["101"]["status"] == "awaits marking"
    with Course().gradebook() as gradebook:
        notebook = gradebook.find_submission_notebook("sums", "quiz", "101").id
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.route(lambda url: not url.startswith(server["url"]), lambda route: route.abort())
        page.goto(f"{server['url']}login?next=/formgrader/submissions/{notebook}/")
        page.fill("#password_input", server["token"])
        page.click("#login_submit")
        expect(page.locator("input#double")).to_have_attribute("placeholder", "8", timeout=30_000)
        page.wait_for_selector("#why-comment[placeholder]")
        for field, text in [("input#why", "1.5"), ("#why-comment", "Say why it is linear.")]:
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(field, text)
                page.locator(field).blur()

        run("grade", "--force", "--jobs", "1")
        run("feedback")
        page.unroute_all()
        page.goto(Path("feedback/101/quiz/quiz.html").resolve().as_uri())
        expect(page.locator("header")).to_contain_text("9.5 / 10")
        expect(page.locator("#q2")).to_contain_text("Say why it is linear.")
        expect(page.locator("#q2 math")).to_be_visible()
    Path("sheet.csv").write_bytes(saved(canvas_sheet()))
    run("export", "--sheet", "sheet.csv")
    assert Path("sheet-filled.csv").read_bytes() == saved(canvas_sheet(["9.50", "", ""]))


@pytest.mark.parametrize("solved", [True, False])
def test_validate_passes_a_solved_notebook_and_fails_a_blank_one(course, solved):
    path = course.folder("release", "perceptron") / "05_sparse.ipynb"
    notebook = nbformat.read(path, 4)
    models = nbformat.read(course.folder("source", "perceptron") / path.name, 4).cells
    for cell, model in zip(notebook.cells, models, strict=True):
        if solved and cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = model.source
    nbformat.write(notebook, path)
    problems = Validator().validate(str(path))
    assert set(problems) == (set() if solved else {"failed"}), problems

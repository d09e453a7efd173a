"""The first notebook as a student meets it: in JupyterLab, in Chromium."""

import json
import os
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from grader.bundle import NOTEBOOKS

NOTEBOOK = "01_perceptron_2d.ipynb"
PATIENCE = 60  # seconds


@pytest.fixture
def lab(tmp_path):
    """The address of a JupyterLab that holds the released notebook, down to its slider."""
    notebook = nbformat.read(NOTEBOOKS / NOTEBOOK, 4)
    del notebook.cells[[cell.id for cell in notebook.cells].index("six_slider") + 1 :]
    nbformat.write(notebook, tmp_path / NOTEBOOK)
    folders = ["JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"]
    environment = os.environ | dict.fromkeys(folders, str(tmp_path / ".jupyter"))
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options, *offline]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            info = tmp_path / ".jupyter" / f"jpserver-{server.pid}.json"
            deadline = time.monotonic() + PATIENCE
            while not (info.exists() and info.stat().st_size):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            running = json.loads(info.read_text())
            yield f"{running['url']}lab/tree/{NOTEBOOK}?token={running['token']}"
        finally:
            server.terminate()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_dragging_the_slider_redraws_the_step(lab):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(lab)
        page.get_by_text("| Idle").wait_for()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()

        slider = page.locator(".widget-slider")
        picture = page.locator(".jp-OutputArea", has=slider).locator("img")
        third_step = picture.get_attribute("src")
        slider.locator(".noUi-handle").drag_to(slider.locator(".widget-readout"))

        expect(slider.locator(".widget-readout")).to_have_text("6")
        expect(picture).not_to_have_attribute("src", third_step, timeout=PATIENCE * 1000)
        expect(picture).to_be_visible()

"""docs/real_tagger.ipynb, in a real kernel."""

from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import nbformat
import pytest
from nbclient import NotebookClient

TOUR = Path(__file__).parents[3] / "docs" / "real_tagger.ipynb"


@pytest.fixture
def failing_address():
    """A server on loopback that answers every request with an error."""
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_the_tour_is_stored_without_outputs():
    assert not any(cell.get("outputs") for cell in nbformat.read(TOUR, 4).cells)


def test_without_the_treebank_the_tour_runs_on_the_bundled_corpus_and_says_so(
    failing_address, tmp_path, monkeypatch
):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    tour = nbformat.read(TOUR, 4)
    redirect = (
        "import coursekit.corpus, pooch\n"
        f"coursekit.corpus.EWT_URL = {failing_address!r}\n"
        f"pooch.os_cache = lambda name: {str(tmp_path)!r}"
    )
    tour.cells.insert(0, nbformat.v4.new_code_cell(redirect))
    NotebookClient(tour, timeout=120).execute()
    outputs = [output for cell in tour.cells for output in cell.get("outputs", [])]
    assert any("uses the bundled corpus" in output.get("text", "") for output in outputs)
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 4

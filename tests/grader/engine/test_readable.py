"""What is readable, however the kit, the course and Python are nested."""

import site
import sys

import pytest

from grader.engine import readable

SITE = "lib/python3.11/site-packages"


@pytest.mark.parametrize(
    ("venv", "checkout", "course"),
    [
        ("venv", None, "course"),
        ("course/.venv", None, "course"),
        ("course", None, "course"),
        ("venv", None, "venv/share/course"),
        ("venv", None, f"venv/{SITE}/course"),
        ("venv", "kit", "course"),
        ("kit/.venv", "kit", "kit/course"),
        ("course/kit/.venv", "course/kit", "course"),
        ("venv", "venv/lib/kit", "venv/course"),
    ],
)
def test_libraries_are_readable_and_secrets_are_not(tmp_path, monkeypatch, venv, checkout, course):
    packages = f"{venv}/{SITE}"
    home, kit = checkout or packages, f"{checkout}/notebooks" if checkout else packages
    public = [f"{packages}/numpy/core.py", f"{venv}/bin/python", f"{kit}/coursekit/check.py"]
    secret = [f"{course}/{name}" for name in ("gradebook.db", "source/a.ipynb", "submitted/s/a")]
    secret += [f"{home}/grader/bundled/a.ipynb", f"{home}/perceptron_lib/viterbi.py"]
    secret += [f"{venv}/share/nbgrader/exchange/a", f"{packages}/perceptron_lib/older_copy.py"]
    if checkout:
        secret += [f"{home}/{name}" for name in ("pyproject.toml", "solutions/a", ".git/HEAD")]
    for name in public + secret:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / packages / "shortcut").symlink_to(tmp_path / course)
    monkeypatch.setattr(sys, "prefix", str(tmp_path / venv))
    path = [packages, home, kit, f"{course}/source"]
    monkeypatch.setattr(sys, "path", [str(tmp_path / name) for name in path] + sys.path)
    monkeypatch.setattr(site, "getsitepackages", lambda: [str(tmp_path / packages)])
    folders = {"coursekit": kit, "grader": home, "perceptron_lib": home}
    monkeypatch.setattr(readable, "package_folder", lambda name: tmp_path / folders[name] / name)

    trees = [tree.resolve() for tree in readable.Readable([str(tmp_path / course)]).trees]
    seen = [n for n in public + secret if any(map((tmp_path / n).is_relative_to, trees))]
    assert seen == public

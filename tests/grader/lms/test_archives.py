import io
import stat
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import UserError
from grader.lms import archives
from grader.lms.archives import Contents, entries, open_download
from tests.grader.lms.quiz import zipped


def unpack(data, **limits):
    """What is taken from a student's own zip."""
    archive = ZipFile(io.BytesIO(zipped({"work.zip": data})))
    contents = Contents(**limits)
    contents.add(archive, archive.infolist()[0], "work.zip")
    return dict(contents.files), "\n".join(contents.refused)


def test_a_students_zip_loses_its_wrapping_and_clutter():
    clutter = ["__MACOSX/hw/._a.ipynb", "hw/.ipynb_checkpoints/a.ipynb", "hw/.venv/lib/x.py"]
    inner = zipped({"hw/a.ipynb": "a", "hw/lib/b.py": "b"} | dict.fromkeys(clutter, ""))
    assert unpack(zipped({"x/inner.ZIP": inner})) == ({"a.ipynb": b"a", "lib/b.py": b"b"}, "")


@pytest.mark.parametrize("name", ["../x", "a/../../x", "/x", "C:\\x", "..\\x"])
def test_a_path_that_leaves_the_folder_is_refused_alone(name):
    files, refused = unpack(zipped({name: "", "a.ipynb": "a"}))
    assert list(files) == ["a.ipynb"]
    assert "leaves the folder" in refused


@given(st.lists(st.text("./\\: a\n", min_size=1, max_size=8), unique=True))
def test_no_name_leads_out_of_the_folder(names):
    files, _ = unpack(zipped(dict.fromkeys(names, "")))
    assert all(Path("/top/folder") in Path("/top/folder", n).resolve().parents for n in files)


def test_a_symbolic_link_is_refused():
    link = ZipInfo("a.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert unpack(zipped({link: "../../source"})) == ({}, "a.ipynb: it is a symbolic link")


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (zipped({"a": bytes(2**20)}), "past 200 MB"),
        (zipped({str(n): "" for n in range(50)}), "2,000 files"),
        (b"PK no zip", "damaged"),
    ],
    ids=["bytes", "files", "damaged"],
)
def test_a_zip_that_cannot_be_unpacked_is_kept_as_it_is(data, why):
    files, refused = unpack(data, bytes_left=100_000, files_left=20)
    assert files == {"work.zip": data}
    assert why in refused


def test_a_bomb_that_lies_about_its_size_is_refused():
    data = zipped({"a": bytes(2**20)}).replace((2**20).to_bytes(4, "little"), b"\x10\0\0\0")
    assert unpack(data) == ({}, "a: it is damaged or has a password")


def test_nesting_ends():
    data = b""
    for _ in range(10):
        data = zipped({"again.zip": data})
    assert "nested more than 3 deep" in unpack(data)[1]


def test_a_download_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "DOWNLOAD_BYTES", 1000)
    (tmp_path / "big.zip").write_bytes(zipped({"a": bytes(1001)}))
    with pytest.raises(UserError, match="big.zip unpacks to more than"):
        open_download(tmp_path / "big.zip")


def test_utf8_names_are_read_without_their_flag():
    data = zipped({"xxxxxx": ""}).replace(b"xxxxxx", "学生".encode())
    assert entries(ZipFile(io.BytesIO(data)))[0][0] == "学生"

import io
import re
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import UserError
from grader.lms.downloads import Attempt, recognise
from tests.grader.lms.quiz import blackboard, canvas, zipped


def download(files):
    return recognise(ZipFile(io.BytesIO(zipped(files))))


@pytest.mark.parametrize(
    ("name", "lms", "student", "file", "late"),
    [
        ("s001test_12_345_01_sums.ipynb", "Canvas", "12", "01_sums.ipynb", False),
        ("s001_o_test_LATE_12_345_sums-1.ipynb", "Canvas", "12", "sums-1.ipynb", True),
        ("学生_12_345_2027_01_LATE_9_9_a.ipynb", "Canvas", "12", "2027_01_LATE_9_9_a.ipynb", False),
        ("late_12_345_sums.ipynb", "Canvas", "12", "sums.ipynb", False),
        ("777_12_345_01_sums.ipynb", "Canvas", "12", "01_sums.ipynb", False),
        ("s_001_12_345_sums.ipynb", "Canvas", "12", "sums.ipynb", False),
        ("anon_aB3x9_345_01_sums.ipynb", "Canvas", "anon_aB3x9", "01_sums.ipynb", False),
        ("anon_12345_345_01_sums.ipynb", "Canvas", "anon_12345", "01_sums.ipynb", False),
        ("LATE_anon_aB3x9_345_sums.ipynb", "Canvas", "anon_aB3x9", "sums.ipynb", True),
        ("submissions/s001_12_345_sums.ipynb", "Canvas", "12", "sums.ipynb", False),
        ("S001, O'Test_12_assignsubmission_file/a/1_2_3_b", "Moodle", "12", "a/1_2_3_b", False),
        ("S001_12_assignsubmission_file_/sums.ipynb", "Moodle", "12", "sums.ipynb", False),
        ("S001_12_assignsubmission_file_sums.ipynb", "Moodle", "12", "sums.ipynb", False),
        ("all\\S001_12_assignsubmission_file\\sums.ipynb", "Moodle", "12", "sums.ipynb", False),
        ("HW_1_2_s1_attempt_2027-03-01-12-00-00_a_b.ipynb", "Blackboard", "s1", "a_b.ipynb", False),
    ],
)
def test_a_name_tells_the_lms_the_student_and_the_file(name, lms, student, file, late):
    found = download({name: "", "__MACOSX/._x": "", ".DS_Store": ""})
    (attempt,) = found.attempts
    assert (found.lms, attempt.student, attempt.files[0][0]) == (lms, student, file)
    assert (attempt.late, found.unplaced) == (late, [])


def test_blackboards_receipts_tell_where_usernames_with_underscores_begin():
    found = download(blackboard("s_a_1", "x", "") | blackboard("s_b_1", "x", ""))
    assert [attempt.student for attempt in found.attempts] == ["s_a_1", "s_b_1"]


def test_every_file_that_is_nobodys_is_listed():
    strays = ["notes.txt", "s9_109_text.html", "../s8_108_1_x", "a_1_201_7_x", "b_1_202_8_x"]
    found = download(canvas("101", "x", "") | dict.fromkeys(strays, ""))
    assert [line.split(":")[0] for line in found.unplaced] == strays
    assert [attempt.student for attempt in found.attempts] == ["101"]


def test_a_zip_from_no_lms_is_refused_with_an_example():
    with pytest.raises(UserError, match="sums.ipynb.*no Canvas, Moodle or Blackboard"):
        download({"sums.ipynb": ""})


@given(st.sets(st.text(min_size=1) | st.sampled_from(["..", ".", "a*", "a+", "nul", "-a"])))
def test_student_ids_are_safe_and_stay_distinct(usernames):
    ids = {Attempt(username, "", []).student for username in usernames}
    assert len(ids) == len(usernames)
    assert all(re.fullmatch(r"[\w@][\w.@-]*(?<!\.)", key, re.ASCII) for key in ids)
    assert "nul" not in ids

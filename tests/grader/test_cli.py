import csv
import re

import pytest

from grader.cli.verify import MODEL_PROOF


def test_the_demo_runs_through_to_grades_feedback_and_export(kit, tmp_path):
    demo = kit("demo")
    assert demo.returncode == 0, demo.stderr
    scores = dict(re.findall(r"(s\d+) +([\d.]+)/100", demo.stdout))
    assert [scores[student] for student in ("s001", "s002", "s003")] == ["94", "0", "94"]
    assert len(set(scores.values())) >= 8
    assert "repaired" in demo.stdout and "unreadable" in demo.stdout
    course = tmp_path / "perceptron-demo"
    assert len(list(course.glob("feedback/*/perceptron/*.html"))) == len(scores) == 12
    assert kit("export", "--output", "all.csv", cwd=course).returncode == 0
    with open(course / "all.csv", encoding="utf-8-sig") as file:
        assert [row[0] for row in csv.reader(file)][1:] == list(scores)


def test_verify_exits_0_only_for_a_complete_proof(kit, tmp_path):
    right = kit("verify")
    assert right.returncode == 0 and "g1 + 2*g2/3 + g3/3" in right.stdout
    (tmp_path / "slip.txt").write_text(MODEL_PROOF.read_text().replace("(t-1)*eta", "t*eta"))
    wrong = kit("verify", "slip.txt")
    assert wrong.returncode == 1 and "Not proved" in wrong.stdout


def test_lab_restores_missing_files_and_keeps_work(kit, tmp_path):
    work = tmp_path / "mine" / "01_perceptron_2d.ipynb"
    work.parent.mkdir()
    work.write_text("my work")
    assert kit("lab", "mine", "--no-start").returncode == 0
    assert work.read_text() == "my work"
    assert len(list(work.parent.glob("*.ipynb"))) == 5
    assert (work.parent / "coursekit" / "corpus.py").is_file()


@pytest.mark.parametrize(
    "arguments, advice",
    [
        (["init", "taken"], "name a new folder"),
        (["demo", "taken/work.txt"], "name a new folder"),
        (["lab", "taken/work.txt"], "name a folder"),
        (["release"], "perceptron-kit init"),
        (["verify", "absent.txt"], "name a text file"),
    ],
)
def test_a_wrong_path_gets_one_line_of_advice_and_harms_nothing(kit, tmp_path, arguments, advice):
    work = tmp_path / "taken" / "work.txt"
    work.parent.mkdir()
    work.write_text("my work")
    result = kit(*arguments)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and advice in line
    assert sorted(tmp_path.rglob("*")) == [work.parent, work] and work.read_text() == "my work"

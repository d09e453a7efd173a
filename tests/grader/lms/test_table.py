import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.lms.table import Table, write_table
from tests.grader.lms.quiz import saved

cells = st.text('ab学 ,;"\n=-@\t', max_size=5)
tables = st.lists(st.lists(cells, min_size=2, max_size=4), min_size=1, max_size=4)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("table") / "sheet.csv"


@given(tables, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_cells_are_read_as_the_csv_module_wrote_them_and_one_changes_alone(
    path, rows, sep, quoting
):
    rows = [["first", "old"], *rows]
    path.write_bytes(saved(rows, delimiter=sep, quoting=quoting))
    table = Table(path)
    read = table.rows(sep)
    assert [[c.value for c in row] for row in read[: len(rows)]] == [
        [value.strip() for value in row] for row in rows
    ]
    table.write(path, {read[0][1]: "7,5"}, sep)
    rows[0][1] = "7,5"
    assert path.read_bytes() == saved(rows, delimiter=sep, quoting=quoting)


@given(tables, st.sampled_from(",;"))
def test_no_cell_opens_as_a_formula_in_any_locale(path, rows, separator):
    write_table(path, rows)
    with path.open(encoding="utf-8-sig", newline="") as file:
        values = [value for row in csv.reader(file, delimiter=separator) for value in row]
    assert not any(value.lstrip().startswith(("=", "-", "@")) for value in values)

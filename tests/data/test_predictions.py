import subprocess
import sys
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from cutline import CutlineError, Ranking
from cutline.data import limits, read_predictions, text


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "predictions"
        if isinstance(content, dict):
            pq.write_table(pa.table(content), path)
        else:
            path.write_text(content, encoding="utf-8")
        return read_predictions(path, **{"label": "y", "scores": ["p"], **options})

    return read


def test_names_are_the_files_own_and_arrays_are_not_copied_again(read):
    found = read("id, Y ,P,Q,N\na,Yes,90%,1,2\nb,no,10%,2,3\n", scores=["q", "p"], weight="n")
    assert (found.label_column, found.positive, found.weight_column, found.rows) == ("Y", "Yes", "N", 2)
    assert [(name, values.tolist()) for name, values in found.scores.items()] == [("Q", [1, 2]), ("P", [0.9, 0.1])]
    assert found.weights.tolist() == [2, 3]
    assert Ranking(found.labels, found.scores["P"]).scores is found.scores["P"]


@pytest.mark.parametrize("pair", ["1 0", "TRUE FALSE", "Yes no", "1.0 0.0", "1,0 0,0", "1 -1"])
def test_label_spellings(read, pair):
    yes, no = pair.split()
    assert read(f"y;p\n{no};0,1\n{yes};0,9\n{no};0,3\n").labels.tolist() == [False, True, False]


def test_other_labels_need_the_positive_class(read):
    content = "y,p\n<b>gone</b>,0.9\nstayed,0.2\n"
    with pytest.raises(CutlineError, match="doesn't guess"):
        read(content)
    found = read(content, positive="<B>gone</b>")
    assert (found.positive, found.labels.tolist()) == ("<b>gone</b>", [True, False])


@pytest.mark.parametrize(
    ("last_row", "cause"),
    [
        ("x,1,,1", 'score is missing or not a number in column "p"'),
        ("x,1,high,1", '"high"'),
        ("x,1,NaN,1", "score is missing"),
        ("x,,0.5,1", "label is missing"),
        ("x,,,", "missing"),
        ("x,2,0.5,1", 'third label, "2"'),
        ("x,1,0.5,-1", "weight is negative"),
        ("x,1,0.5", "3 cells"),
        ("Total,1,250,500", "totals row"),
        ('x,1,0.5,"1', "never closed"),
    ],
)
@pytest.mark.parametrize("block", [text.BLOCK, 100])
def test_a_fault_deep_in_a_file_names_its_line(read, monkeypatch, block, last_row, cause):
    monkeypatch.setattr(text, "BLOCK", block)
    rows = "a,1,0.75,1\nb,0,0.25,1\n" * 100
    content = f'Title\n\nid,y,p,n\n{rows}\n"two\nlines",0,0.5,1\n,,,\n{rows}{last_row}\n'
    with pytest.raises(CutlineError) as raised:
        read(content, weight="n")
    (fault,) = raised.value.faults
    assert cause in fault.message
    assert fault.at.file.endswith("predictions")
    assert fault.at.line == content.count("\n")


def test_no_row_is_lost_or_changed_across_blocks(read, monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 200)
    random = np.random.default_rng(0)
    labels, scores = random.random(2000) < 0.3, random.normal(size=2000).tolist()
    notes = random.choice(["a", '"b,\nc"', "", '"d ""e"""'], size=2000, p=[0.9, 0.04, 0.03, 0.03])
    found = read(
        "y,p,note\n" + "".join(f"{y},{p!r},{note}\n" for y, p, note in zip(labels, scores, notes, strict=True))
    )
    assert found.labels.tolist() == labels.tolist()
    assert found.scores["p"].tolist() == scores


def test_codes_that_differ_in_their_zeros_are_different_labels(read):
    found = read("y,p\n01,3\n001,2\n1,1\n", positive="01")
    assert (found.labels.tolist(), found.negative) == ([True, False, False], ["001", "1"])


def test_percentages_and_plain_numbers_in_different_blocks_are_ambiguous(read, monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 100)
    with pytest.raises(CutlineError, match=r'202: Column "p" is ambiguous.*"52" and "51%"'):
        read("y,p\n" + "1,52\n" * 200 + "0,51%\n" * 200)


@pytest.mark.parametrize("block", [text.BLOCK, 100])
@pytest.mark.parametrize("base", [2**53 - 100, 1_700_000_000_000_000_000, 2**63 - 100, -(2**62)])
def test_huge_whole_numbers_are_read_exactly(read, monkeypatch, base, block):
    monkeypatch.setattr(text, "BLOCK", block)
    scores = [*range(150), *(base + step for step in range(200)), *range(150)]
    found = read("y,p\n" + "".join(f"{score % 2},{score}\n" for score in scores))
    assert found.scores["p"].tolist() == scores


def test_every_wrong_name_is_reported(read):
    with pytest.raises(CutlineError) as raised:
        read("churned,p_churn\n1,0.5\n", label="chruned", scores=["pchurn"])
    assert [fault.message.split(". ")[-1] for fault in raised.value.faults] == [
        'Did you mean "churned"?',
        'Did you mean "p_churn"?',
    ]


def test_a_score_given_as_the_label_is_refused(read):
    with pytest.raises(CutlineError, match="more than 256 different values"):
        read("y,p\n" + "".join(f"0.{row},1\n" for row in range(1000)))


@pytest.mark.parametrize(
    "labels", [[True, False], [1, 0], [1.0, 0.0], ["yes", "no"], pa.array(["yes", "no"]).dictionary_encode()]
)
@pytest.mark.parametrize("scores", [[2, 1], np.float32([2, 1]), ["2", " 1"], [Decimal("2.0"), Decimal("1.0")]])
def test_parquet_types(read, labels, scores):
    found = read({"y": labels, "p": scores, "unused": [[1], [2]]})
    assert (found.labels.tolist(), found.scores["p"].tolist()) == ([True, False], [2, 1])
    assert found.scores["p"].dtype == np.float64


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"y": [1, None], "p": [1, 2]}, 'label is missing in column "y", row 2'),
        ({"y": [1, 0], "p": [1, None]}, 'not a number in column "p", row 2'),
        ({"y": [1, 0], "p": ["1", None]}, 'not a number in column "p", row 2'),
        ({"y": [1, 0], "p": [[0.1, 0.9], [0.8, 0.2]]}, "one score in each row"),
        ({"y": [], "p": []}, "no rows"),
    ],
)
def test_parquet_faults(read, columns, message):
    with pytest.raises(CutlineError, match=message):
        read(columns)


@pytest.mark.parametrize("content", ["y,p\n1,1\n0,0\n", {"y": [1, 0], "p": [1, 0]}])
def test_the_row_limit(read, monkeypatch, content):
    monkeypatch.setattr(limits, "ROWS", 1)
    with pytest.raises(CutlineError, match="more than 1 rows"):
        read(content)


@pytest.mark.parametrize("content", ["y;p\n1;50%\n\n0;0,2%\n", {"y": ["yes", "no"], "p": [1, 0]}])
def test_pandas_is_not_imported(read, tmp_path, content):
    read(content)
    script = (
        "import sys; from cutline.data import read_predictions; "
        "read_predictions(sys.argv[1], label='y', scores=['p']); print('pandas' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "predictions"], capture_output=True, check=True)
    assert done.stdout.strip() == b"False"

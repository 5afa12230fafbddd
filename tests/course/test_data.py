import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from cutline import Ranking, read_table, rule

DATA = Path(__file__).parents[2] / "content" / "data"
WRITTEN = ["larkfield/train.csv", "larkfield/valid.csv", "larkfield/test.csv", "titanic/passengers.csv"]


def reset(folder, *arguments):
    """Runs a copy of the script, from another working folder, with only the files that it can't write itself."""
    (folder / "titanic").mkdir(parents=True, exist_ok=True)
    for name in ("reset.py", "titanic/original.csv"):
        shutil.copy(DATA / name, folder / name)
    command = [sys.executable, folder / "reset.py", *arguments]
    return subprocess.run(command, cwd=folder.parent, capture_output=True, text=True, check=True).stdout.strip()


def tickets(name, folder=DATA):
    table = read_table(folder / "larkfield" / f"{name}.csv")
    table["points"] = (table["priority"] == 1) + table[["warranty", "repeat_contact", "angry_words"]].sum(axis=1)
    return table


def test_the_script_reproduces_the_committed_files(tmp_path):
    assert reset(tmp_path) == "Ready: train 16939 rows (1983 escalated), valid 1179 (183), test 1002 (157)"
    for name in WRITTEN:
        assert (tmp_path / name).read_bytes() == (DATA / name).read_bytes()
        assert b"\r" not in (tmp_path / name).read_bytes()


def test_may_has_the_published_counts():
    may = tickets("valid")
    by_points = pd.crosstab(may["escalated"], may["points"]).to_numpy().tolist()
    assert by_points == [[303, 469, 161, 49, 14], [17, 63, 50, 35, 18]]
    tied = may[may["points"] == 2]["escalated"]
    assert (tied[:47].sum(), tied[:119].sum()) == (13, 31)

    ranking = Ranking(may["escalated"], may["points"])
    urgent = may["priority"] == 1
    cuts = [
        ranking.within(0.2),
        ranking.top(ranking.places(0.2)),
        ranking.top(163),
        rule(may["escalated"], urgent),
        rule(may["escalated"], urgent | (may["warranty"] == 1)),
    ]
    assert [(cut.flagged, cut.tp) for cut in cuts] == [(116, 53), (235, 84), (163, 66), (163, 61), (312, 98)]
    assert round(ranking.top(235, ties="expected").tp, 1) == 81.2
    assert (round(ranking.average_precision, 3), round(ranking.roc_auc, 3)) == (0.310, 0.715)
    assert round(ranking.precision_at_recall(61 / 183), 3) == 0.407


def test_tickets_are_in_arrival_order_and_in_their_months():
    parts = [tickets(name) for name in ("train", "valid", "test")]
    everything = pd.concat(parts)
    assert everything["opened_at"].is_monotonic_increasing
    assert everything["ticket_id"].is_unique
    assert set(everything["priority"]) == {1, 2, 3}
    assert [set(part["opened_at"].dt.strftime("%Y-%m")) for part in parts[1:]] == [{"2026-05"}, {"2026-06"}]


@pytest.mark.parametrize("seed", ["0", "7"])
def test_a_seed_draws_another_plausible_sample(tmp_path, seed):
    ready = reset(tmp_path, "--seed", seed)
    parts = [tickets(name, tmp_path) for name in ("train", "valid", "test")]
    counts = [number for part in parts for number in (len(part), part["escalated"].sum())]
    assert ready == "Ready: train {} rows ({} escalated), valid {} ({}), test {} ({})".format(*counts)
    assert counts[2:4] != [1179, 183]
    assert counts == pytest.approx([16939, 1983, 1179, 183, 1002, 157], rel=0.25)
    for part in parts:
        assert Ranking(part["escalated"], part["points"]).roc_auc == pytest.approx(0.715, abs=0.07)
    first = (tmp_path / WRITTEN[1]).read_bytes()
    reset(tmp_path, "--seed", seed)
    assert (tmp_path / WRITTEN[1]).read_bytes() == first


def test_the_titanic_rows_are_the_kaggle_training_set():
    passengers = read_table(DATA / "titanic" / "passengers.csv")
    assert list(passengers.columns) == ["PassengerId", "Survived", "SibSp", "Parch", "Fare"]
    assert passengers["PassengerId"].tolist() == list(range(1, 892))
    assert passengers["Survived"].sum() == 342

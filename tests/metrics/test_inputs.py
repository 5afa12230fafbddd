import pickle

import numpy as np
import pandas as pd
import pytest

from cutline import CutlineError, Ranking, Undefined, compare


@pytest.mark.parametrize(
    ("labels", "positive", "spelt"),
    [
        ([0, 1, 0], None, "1"),
        ([0.0, 1.0, 0.0], None, "1"),
        ([-1, 1, -1], None, "1"),
        ([False, True, False], None, "True"),
        (["no", "Yes", " NO "], None, "Yes"),
        (["FALSE", "TRUE", "FALSE"], None, "TRUE"),
        (pd.Series(["stay", "Go", "stay"], dtype="category"), "go", "Go"),
        (pd.Series([0, 1, 0], dtype="Int64"), None, "1"),
        ([1, 0, 1], 0, "0"),
        ([1, 2, 1], "2", "2"),
        (["001", "01", "001"], "01", "01"),
    ],
)
def test_the_positive_class(labels, positive, spelt):
    ranking = Ranking(labels, [1, 2, 3], positive=positive)
    assert (ranking.labels.tolist(), ranking.positive) == ([False, True, False], spelt)


@pytest.mark.parametrize(
    ("labels", "scores", "options", "message"),
    [
        ([0, 1, 0], [1, np.nan, None], {}, "score is missing or not a number in rows 2 and 3"),
        ([0, 1, 0], pd.Series([1, pd.NA, 2], dtype="Float64"), {}, "in row 2 "),
        ([0, 1, 0], [1, 2, "high"], {}, "in row 3 "),
        ([0, 1], np.ma.array([1, 2], mask=[0, 1]), {}, "masked in row 2 "),
        ([0, None, 1], [1, 2, 3], {}, "label is missing in row 2 "),
        ([0, np.nan, 1], [1, 2, 3], {}, "label is missing in row 2 "),
        ([0, 1, 0, 1, 2], range(5), {}, 'third label, "2", in row 5 '),
        ([0, 1, 0], [1, 2], {}, "3 labels but 2 scores. Row 3 "),
        ([0, 1], [1, 2], {"weights": [1, 1, 1, 1]}, "Rows 3 to 4 "),
        ([0, 1], [1, 2], {"weights": [1, -1]}, "negative or infinite in row 2 "),
        ([0, 1], [1, 2], {"weights": [0, 0]}, "no cases"),
        ([], [], {}, "no cases"),
        ([1, 2], [1, 2], {}, "doesn't guess"),
        (["a", "b"], [1, 2], {"positive": "c"}, "not among the labels"),
        ([0, 1], [[0.9, 0.1], [0.2, 0.8]], {}, "predict_proba"),
        ([0, 1], [2**70, 2**70 + 1], {}, "can't be told apart"),
        (["a", "b", "c"], [1, 2, 3], {"positive": "d"}, "not among the labels"),
        ([1, 1], [1, 2], {"total_positives": 1}, "the rows hold 2"),
    ],
)
def test_bad_input_names_its_rows(labels, scores, options, message):
    with pytest.raises(CutlineError, match=message):
        Ranking(labels, scores, **options)


@pytest.mark.parametrize("base", [2**53, 2**60, 2**63, -(2**60)])
def test_huge_whole_numbers_keep_their_order(base):
    ranking = Ranking([0, 0, 1, 1], [base + step for step in range(4)])
    assert (ranking.roc_auc, ranking.best_f1().threshold, ranking.within(1).threshold) == (1, base + 2, base + 3)
    assert [ranking.at(base + step).flagged for step in range(5)] == [4, 3, 2, 1, 0]


def test_a_named_class_is_set_against_the_rest():
    ranking = Ranking(["cat", "dog", "fox", "cat"], [4, 3, 2, 1], positive="cat")
    assert (ranking.labels.tolist(), ranking.negative_labels) == ([True, False, False, True], ["dog", "fox"])


def test_precision_at_k_divides_by_k_past_the_end_of_the_list():
    cut = Ranking([1, 0, 1], [3, 2, 1], total_positives=5).top(10)
    assert (cut.precision, cut.recall, cut.flagged) == (0.2, 0.4, 3)


def test_an_error_about_rows_can_pass_between_processes():
    with pytest.raises(CutlineError) as raised:
        Ranking([0, 1], [1, None])
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_later_edits_to_the_data_do_not_reach_a_ranking():
    labels, scores = np.array([True, False]), np.array([1.0, 1.0])
    ranking = Ranking(labels, scores)
    labels[:], scores[:] = False, 0
    assert ranking.top(1).tp == 1


def test_a_paired_test_needs_the_same_cases():
    with pytest.raises(CutlineError, match="same cases"):
        compare(Ranking([0, 1, 0, 1], range(4)), Ranking([1, 0, 0, 1], range(4)))


def test_fractional_weights_give_no_interval():
    low, _ = Ranking([0, 1, 0, 1], range(4), weights=[1.5, 2, 3, 4]).roc_auc_interval()
    assert isinstance(low, Undefined)
    assert "not whole numbers" in low.reason

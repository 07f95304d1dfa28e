import functools
import math
import random
import re
import traceback

import numpy as np
import pandas as pd
import polars as pl
import pytest

import backtest


def eg(past, previous, eta=0.05):
    weights = previous * np.exp(eta * past[-1] / (previous @ past[-1]))
    return weights / weights.sum()


class Leader:
    def __init__(self, memory=0.9):
        self.memory, self.score = memory, 0

    def __call__(self, past):
        self.score = self.memory * self.score + past[-1]
        return np.eye(past.shape[1])[np.argmax(self.score)]


def test_eg_equals_the_built_in_one(prices):
    terms = {"fee": "10bp", "delay": 1, "max_weight": "20%"}
    specs = [backtest.spec(eg, eta=5), "eg:eta=5", backtest.spec("hedge", eg, "ogd"), "hedge(eg,ogd)"]
    wealth = backtest.run(prices, specs, **terms).wealth
    np.testing.assert_allclose(wealth["eg-2:eta=5"], wealth["eg:eta=5"], rtol=1e-12)
    np.testing.assert_allclose(wealth["hedge(eg-2,ogd)"], wealth["hedge(eg,ogd)"], rtol=1e-12)


def test_keyword_arguments_are_swept(prices):
    mine = backtest.sweep(prices, {"mine": backtest.spec(eg, eta=np.array([0.5, 2.0, 8.0]))})
    builtin = backtest.sweep(prices, "eg:eta=0.5/2.0/8.0")
    np.testing.assert_allclose(mine.summary["final_wealth"], builtin.summary["final_wealth"], rtol=1e-12)
    assert mine.winner == builtin.winner.replace("eg", "mine")


def test_arguments_keep_their_types(prices):
    seen = set()

    def record(past, **parameters):
        seen.add(repr(parameters))

    backtest.sweep(prices, backtest.spec(record, a=range(1, 3), b=1.0, c="word", d=True), no_validate=True)
    assert seen == {f"{{'a': {a}, 'b': 1.0, 'c': 'word', 'd': True}}" for a in (1, 2)}


def test_each_run_has_its_own_object(prices):
    specs = {"kind": Leader, "object": Leader(), "partial": functools.partial(Leader())}
    wealth = backtest.run(prices, [specs, backtest.spec("hold", {"object": specs["object"]})]).summary["final_wealth"]
    assert wealth["kind"] == wealth["object"] == wealth["partial"] == pytest.approx(wealth["hold(object)"], 1e-12)


def test_a_strategy_sees_the_past_of_the_listed_assets_and_no_more(prices):
    prices.iloc[:70, 0] = np.nan
    members = pd.DataFrame({"asset": ["SYN1", "SYN2", "SYN3", "SYN4"], "from": "2020-01-01", "to": ""})
    members.loc[1, "to"], members.loc[2, "from"] = "2020-03-02", "2020-05-01"
    relatives, lengths = (prices / prices.shift()).fillna(1), []

    def spy(past, assets, date, volumes, held):
        np.testing.assert_allclose(past, relatives.loc[:date, list(assets)].iloc[1:], rtol=1e-15)
        np.testing.assert_array_equal(volumes[-1], 1000 * prices.loc[date, list(assets)])
        assert not past.flags.writeable and held.sum() <= 1 + 1e-12
        lengths.append(len(past))
        return {assets[-1]: 1}

    result = backtest.run(prices, spy, members=members, volumes=1000 * prices)
    assert lengths == list(range(1, len(prices) - 1))
    assert (result.weights.loc["spy", "SYN4"].iloc[1:] == 1).all()


def test_an_exception_comes_back_with_its_traceback(prices):
    def fragile(past, window):
        return past[len(past) * (len(past) == window)] * 0 + 1 / 8

    with pytest.raises(IndexError) as caught:
        backtest.sweep(prices, backtest.spec(fragile, window=[50, 60]))
    text = "".join(traceback.format_exception(caught.value))
    assert "in fragile" in text and "'window'" in text and "periods of past" in text


@pytest.mark.parametrize(
    ("weights", "error", "message"),
    [
        ([1, 0], backtest.Error, "period 1: answered with 2 weights for 8 assets"),
        ([np.nan] * 8, backtest.Error, "a weight is NaN"),
        ([0.5] * 8, backtest.Error, "sum to 4"),
        (np.eye(8), ValueError, "shape"),
        ({"Z": 1}, ValueError, "not listed"),
    ],
)
def test_wrong_weights_are_named(prices, weights, error, message):
    with pytest.raises(error, match=message):
        backtest.run(prices, lambda past: weights)


def first(past):
    return np.eye(past.shape[1])[0]


def test_names_go_wherever_a_spec_does(prices):
    table = pd.DataFrame({"SYN2": 1.0}, prices.index)
    own = {"mine": first, "other": table}
    by_name = backtest.run(prices, "hedge(mine,other)", own=own).wealth
    by_spec = backtest.run(prices, backtest.spec("hedge", own)).wealth
    by_list = backtest.run(prices, [own, "hedge(mine,other)"]).wealth
    for wealth in (by_spec, by_list):
        pd.testing.assert_series_equal(wealth["hedge(mine,other)"], by_name["hedge(mine,other)"])
    np.testing.assert_allclose(by_list["other"], prices["SYN2"].iloc[1:] / prices["SYN2"].iloc[0], rtol=1e-12)
    assert "mine" in by_list and "mine" not in by_name

    target = backtest.next(prices, "hedge(mine,other)", own=own).weights
    assert target["SYN1"] + target["SYN2"] == pytest.approx(1) and 0 < target["SYN1"] < 1
    assert len(backtest.sweep(prices, "hedge(mine,other):eta=1/2", own=own, no_validate=True).summary) == 2


def test_labels(prices):
    labelled = ["Ours=olmar:window=3", {"Same": "olmar:window=3", "Too": backtest.spec("olmar", window=3)}, "Mine=f"]
    wealth = backtest.run(prices, [*labelled, "olmar:window=3", "f"], own={"f": first}).summary["final_wealth"]
    assert wealth["Ours"] == wealth["Same"] == wealth["Too"] == wealth["olmar:window=3"]
    assert wealth["Mine"] == wealth["f"]


def test_own_refuses_what_a_spec_could_not_name(prices):
    with pytest.raises(backtest.Error, match="'eg' is taken"):
        backtest.run(prices, "hedge(eg,ogd)", own={"eg": eg})
    with pytest.raises(TypeError, match="not a function"):
        backtest.run(prices, own={"mine": "olmar"})


def test_any_label_is_kept(prices):
    strategies = {
        "My EG, η=5": backtest.spec(eg, eta=5),
        "Ours (v2)": eg,
        "Momentum": eg,
        5: "eg:eta=5",
        'say "a"': "eg",
    }
    wealth = backtest.run(prices, strategies).summary["final_wealth"]
    assert wealth.index[:5].tolist() == list(map(str, strategies))
    assert wealth["My EG, η=5"] == pytest.approx(wealth["5"]) and wealth["Momentum"] == pytest.approx(wealth['say "a"'])


@pytest.mark.parametrize(
    ("strategies", "message"),
    [
        ({"Ours": ["olmar", "eg"]}, "label 'Ours' is given to several"),
        ({"Ours": "olmar,eg"}, "label 'Ours' is given to several"),
        ({"Ours": {"inner": "olmar"}}, "label 'Ours' is given to several"),
        ({" ": "olmar"}, "label is empty"),
        ({"Ours": None}, "strategy Ours is None"),
        ([0.5, 0.5], "a strategy is 0.5"),
        (np.full(8, 1 / 8), "a strategy is an array"),
        (backtest.spec("olmar", window=[]), "window has no values"),
        (backtest.spec("olmar", window=[[3, 4], [5]]), r"window is \[3, 4\]"),
        (backtest.spec("olmar", window={3: 4}), "window is {3: 4}"),
        (backtest.spec("olmar", window="3,eg"), "window is '3,eg'"),
        (backtest.spec(eg, pair="BTC/USD"), "pair is 'BTC/USD', which may be several"),
        (backtest.spec(eg, eta=[1, 2]), "several values"),
        ([eg, {"eg-2": "ogd"}], "eg-2"),
        (["eg", {"eg": backtest.spec(eg, eta=1)}], "eg"),
    ],
)
def test_what_is_no_strategy_is_refused(prices, strategies, message):
    with pytest.raises(backtest.Error, match=message):
        backtest.run(prices, strategies)


def test_a_function_gets_each_value_as_it_was_given(prices):
    seen = []

    def record(past, value, table=None):
        if len(past) == 1:
            seen.append(value)
            pd.testing.assert_frame_equal(table, prices)

    values = [None, "None", "007", "true", "a/b", "x, y: z", "", "1..2", (1, 2), [3], {"a": 1}, np.inf, "inf", -np.inf]
    values += [
        max,
        np.mean,
        b"ab",
        pd.Timestamp("2020"),
        1,
        1.0,
        1e-320,
        2**70,
        True,
        1j,
        np.float32(0.1),
        re.IGNORECASE,
    ]
    search = backtest.sweep(prices, backtest.spec(record, value=values, table=prices), no_validate=True)
    assert seen == values and len(search.summary) == len(values)
    assert [type(value) for value in seen[:-2]] == [type(value) for value in values[:-2]] and seen[-1] is re.IGNORECASE
    assert search.summary.index[0] == "record:value=None:table=DataFrame"


@pytest.mark.parametrize(
    "table", [pd.Series({"a": 1.0, "b": 2.0}), np.eye(2), {"a": 1, "b": 2}, pl.DataFrame({"a": [1, 2]})]
)
def test_a_table_is_one_value(prices, table):
    def check(past, given):
        assert type(given) is type(table) and len(given) == 2

    assert len(backtest.sweep(prices, backtest.spec(check, given=table), no_validate=True).summary) == 1


def test_a_built_in_strategy_sweeps_a_series(prices):
    grid = backtest.spec("olmar", window=pd.Series([3, 4], [7, 8]))
    assert backtest.sweep(prices, grid, no_validate=True).summary["window"].tolist() == [3, 4]


def test_a_spec_can_be_used_again(prices):
    grid = backtest.spec("eg", eta=(10.0**n for n in range(3)))
    assert [len(backtest.sweep(prices, grid, no_validate=True).summary) for _ in range(2)] == [3, 3]


def test_a_partial_class_is_a_class(prices):
    specs = {"partial": functools.partial(Leader, memory=0.5), "spec": backtest.spec(Leader, memory=0.5)}
    specs["both"] = backtest.spec(functools.partial(Leader, memory=0.1), memory=0.5)
    wealth = backtest.run(prices, [specs, Leader]).summary["final_wealth"]
    assert wealth["partial"] == wealth["spec"] == wealth["both"] != wealth["Leader"]


def test_arguments_go_by_their_names(prices):
    def late(assets, past, *, date):
        assert past.shape == (prices.index.get_loc(date), len(assets))

    def keyword(*, past):
        assert past.ndim == 2

    def given(past, assets, date):
        assert (assets, date) == (3, "mine")

    result = backtest.run(
        prices, [late, keyword, lambda: None, backtest.spec(functools.partial(given, date="mine"), assets=3)]
    )
    np.testing.assert_allclose(result.summary["final_wealth"].iloc[:4], result.summary.loc["bah", "final_wealth"])


def test_names_come_before_positions(prices):
    prices.columns = range(7, -1, -1)
    wealth = backtest.run(prices, lambda past: pd.Series(np.eye(8)[0])).wealth["lambda"]
    assert wealth.iloc[-1] / wealth.iloc[0] == pytest.approx(prices[0].iloc[-1] / prices[0].iloc[1])


@pytest.mark.parametrize("job", [backtest.sweep, backtest.run, backtest.compare])
def test_the_same_seed_gives_the_same_result(prices, job):
    def summary(seed_globals=True, **options):
        generator = np.random.default_rng(0)
        if seed_globals:
            np.random.seed(0)
            random.seed(0)

        def noisy(past, n):
            weights = np.random.random(8) + generator.random(8) + random.random()
            return weights / weights.sum()

        data = [prices, prices.iloc[:60]] if job is backtest.compare else prices
        return (
            job(data, [backtest.spec(noisy, n=n) for n in range(6)], format="csv", **options)
            .summary["final_wealth"]
            .tolist()
        )

    assert summary() == summary() == summary()
    before = np.random.get_state()[1].copy(), random.getstate()
    assert summary(False, seed=7) == summary(False, seed=7) != summary(False, seed=8)
    assert (np.random.get_state()[1] == before[0]).all() and random.getstate() == before[1]


def in_python(past, eta):
    weights = np.array([math.exp(eta * x) for x in past[-1]])
    return weights / weights.sum()


def in_numpy(past, eta):
    with np.errstate(all="ignore"):
        weights = np.exp(eta * past[-1])
        return weights / weights.sum()


@pytest.mark.parametrize(("function", "reason"), [(in_python, "OverflowError"), (in_numpy, "a weight is NaN")])
def test_a_setting_that_overflows_is_recorded_as_failed(prices, capsys, function, reason):
    search = backtest.sweep(prices, backtest.spec(function, eta=[1000, 1, 10]), format="html,pdf,latex")
    sound = backtest.sweep(prices, backtest.spec(function, eta=[1, 10]))
    assert search.winner == sound.winner and sound.failures.empty
    assert search.summary["final_wealth"].iloc[1:].tolist() == sound.summary["final_wealth"].tolist()
    assert search.summary.iloc[0].drop(["eta", "failure"]).isna().all()
    assert search.failures.index.tolist() == [f"{function.__name__}:eta=1000"] and reason in search.failures.iloc[0]
    assert "1 of 3 settings failed" in capsys.readouterr().err and "1 of 3 settings failed" in repr(search)

    tuned = backtest.compare([prices], backtest.spec(function, eta=[1000, 1]), tune="50%").tuned
    assert tuned["setting"].tolist() == [f"{function.__name__}:eta=1"] and "1 of 2 settings" in capsys.readouterr().err


def test_an_overflow_stops_a_job_that_has_nothing_else(prices):
    with pytest.raises(OverflowError):
        backtest.run(prices, backtest.spec(in_python, eta=1000))
    with pytest.raises(OverflowError):
        backtest.sweep(prices, backtest.spec(in_python, eta=[1000, 2000]))
    with pytest.raises(backtest.Error, match="every setting failed"):
        backtest.sweep(prices, backtest.spec(in_numpy, eta=[1000, 2000]))

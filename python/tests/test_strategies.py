import functools
import traceback

import numpy as np
import pandas as pd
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
        ([np.nan] * 8, backtest.Error, "sum to NaN"),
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

"""Signals reach functions and programs as they are known at each close."""

import json
import shlex
import sys

import numpy as np
import pandas as pd
import pytest

import backtest


@pytest.fixture
def scores(prices):
    return pd.DataFrame(np.random.default_rng(1).normal(size=prices.shape), prices.index, prices.columns)


def best(signals):
    return np.eye(8)[np.nanargmax(signals["value"][-1])]


PROGRAM = """
import json, sys
for line in sys.stdin:
    scores = json.loads(line)["signals"]["value"]
    print(json.dumps([float(score == max(scores)) for score in scores]), flush=True)
"""


def test_a_function_sees_the_scores_so_far_and_no_more(prices, scores):
    prices.iloc[:40, 0] = np.nan
    scores.iloc[50:60, 3] = np.nan
    monthly, level = scores.iloc[5::20], pd.Series(np.arange(120.0), prices.index)
    known = {"value": scores, "slow": monthly.reindex(prices.index, method="ffill"), "late": scores.shift(2)}
    calls = []

    def spy(past, signals, assets, date):
        assert list(signals) == ["value", "slow", "late", "level"]
        for name, table in known.items():
            np.testing.assert_array_equal(signals[name], table.where(prices.notna()).loc[:date, list(assets)])
            assert not signals[name].flags.writeable and len(signals[name]) == len(past) + 1
        assert (signals["level"][-1] == level[date]).all()
        calls.append(date)

    given = {"value": scores, "slow": monthly, "late": backtest.with_options(scores, lag=2), "level": level}
    backtest.run(prices, spy, signals=given)
    assert len(calls) == 118


def test_later_scores_change_nothing_earlier(prices, scores):
    program = {"program": shlex.join([sys.executable, "-c", PROGRAM])}
    changed = scores.copy()
    changed.iloc[70:] *= -1
    strategies = [best, "program", {"top": "top(value):n=1"}]
    one, other = (
        backtest.run(prices, strategies, signals={"value": s}, program=program).weights for s in (scores, changed)
    )
    for label in ("best", "program", "top"):
        same = (one.loc[label] == other.loc[label]).all(axis=1)
        assert same.iloc[:70].all() and not same.iloc[70:].any()  # row 70 is held from the close of scores' row 70
        assert one.loc[label].idxmax(axis=1).iloc[1:].tolist() == scores.idxmax(axis=1).iloc[1:-1].tolist()


def test_a_program_is_sent_signals_only_if_there_are_any(prices, scores, tmp_path):
    log = tmp_path / "lines"
    script = f"import sys\nfor line in sys.stdin: open({str(log)!r}, 'w').write(line); print('null', flush=True)"
    command = shlex.join([sys.executable, "-c", script])
    scores.iloc[-2, 1] = np.nan
    backtest.run(prices, "bah", exec=command, signals={'the "a"': scores, "b": -scores}, cash=True)
    sent = json.loads(log.read_text())["signals"]
    assert list(sent) == ['the "a"', "b"] and sent["b"][:2] == [-scores.iloc[-2, 0], None] and sent["b"][-1] is None
    backtest.run(prices, "bah", exec=command)
    assert "signals" not in json.loads(log.read_text())


def test_without_signals_an_argument_keeps_its_default(prices):
    def own(past, signals="mine"):
        assert signals == "mine"

    assert "own" in backtest.run(prices, own).summary.index


@pytest.mark.parametrize(
    "shape",
    [
        lambda s: {"value": s},
        lambda s: {"value": s.rename_axis(columns="ticker").stack()},
        lambda s: s.reset_index().melt("date", var_name="ticker", value_name="value"),
        lambda s: {"value": s.eq(s.max(axis=1), axis=0)},
    ],
)
def test_scores_may_have_any_shape(prices, scores, shape):
    target = backtest.next(prices, best, signals=shape(scores)).weights
    assert target.idxmax() == scores.iloc[-1].idxmax()


def test_each_data_set_may_have_its_own_scores(prices, scores):
    own = {"US: large": scores, "US": -scores}
    comparison = backtest.compare(dict.fromkeys(own, prices), best, signals={"value": own})
    for name, table in own.items():
        alone = backtest.run(prices, best, signals={"value": table}).wealth["best"]
        pd.testing.assert_series_equal(comparison.wealth.loc[name, "best"], alone)
    with pytest.raises(backtest.Error, match="dataset=EU is not one of the data sets"):
        backtest.compare({"US": prices}, best, signals={"value": {"EU": scores}})


def test_diagnostics_and_factors_come_back_as_tables(prices, returns, scores):
    factors = backtest.with_options(returns[["SYN1", "SYN2"]].set_axis(["one", "two"], axis=1), kind="returns")
    result = backtest.run(
        prices, {"mix": {"SYN1": 0.25, "SYN2": 0.75}, "top": "top(value)"}, signals={"value": scores}, factors=factors
    )
    assert result.factors.loc["mix", "loading"][["one", "two"]].tolist() == pytest.approx([0.25, 0.75])
    ic = scores.shift().rank(axis=1).corrwith(returns.rank(axis=1), axis=1).mean()
    assert result.signals.loc[("value", 1), "ic"] == pytest.approx(ic)


@pytest.mark.parametrize(
    "grid",
    [
        "top(past-return:window=5/9:skip=0):n=2..3",
        "optimize(blend(past-volatility:window=4/6,-past-volatility:window=7/8)):window=10/12",
    ],
)
def test_a_labelled_winner_keeps_the_swept_values_of_its_signals(prices, grid):
    swept = backtest.sweep(prices, {"Ours": grid}, score_from="50%")
    again = backtest.run(prices, swept.winner, score_from="50%")
    assert again.summary.final_wealth[swept.winner] == pytest.approx(swept.summary.final_wealth[swept.winner])

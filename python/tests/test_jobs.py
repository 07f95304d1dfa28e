import os
import shutil
import subprocess

import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest

import backtest


def test_a_frame_gives_the_commands_results(binary, example, tmp_path):
    subprocess.run([binary, "--data", example, "--fee", "10bp", "--out", tmp_path], check=True, capture_output=True)
    frame = pd.read_csv(example, index_col=0, parse_dates=True, float_precision="round_trip")
    result = backtest.run(frame, fee="10bp")
    assert result.path("summary.csv").read_text() == (tmp_path / "summary.csv").read_text()
    assert result.wealth.index.equals(frame.index[1:])
    assert result.wealth["ogd"].iloc[-1] == result.summary.loc["ogd", "final_wealth"]
    assert result.regret["bcrp"].abs().max() == 0
    assert result.weights.loc["crp"].shape == (len(frame) - 1, 8)
    assert "<iframe" in result._repr_html_() and "ogd" in repr(result) and "toprule" in result.latex


@pytest.mark.parametrize(
    "reshape",
    [
        lambda p: p.to_numpy(),
        lambda p: p.reset_index(),
        lambda p: p.reset_index(drop=True),
        lambda p: p.rename_axis(None),
        lambda p: p.set_axis(range(10001, 10009), axis=1),
        lambda p: p.set_axis(range(10001, 10009), axis=1).reset_index(drop=True),
        lambda p: p.set_axis(["NA", "=B", "c,d", "e f", "é", "1", "G", "H"], axis=1),
        lambda p: p.set_axis([str(code) for code in range(101, 109)], axis=1).reset_index(drop=True),
        lambda p: p.T,
        lambda p: pd.concat({"Close": p, "Volume": p * 0 + 1}, axis=1).reset_index(drop=True),
        lambda p: p.set_axis(p.index.date).set_axis(range(101, 109), axis=1),
        lambda p: p.tz_localize("America/New_York"),
        lambda p: p.to_period("D"),
        lambda p: pd.concat({"Close": p, "Volume": p * 0 + 1}, axis=1),
        lambda p: p.reset_index().melt("date", var_name="ticker", value_name="close"),
        lambda p: p.rename_axis(columns="ticker").stack().rename("close"),
    ],
)
def test_tables_of_every_shape_agree(prices, reshape):
    want = (prices.iloc[-1] / prices.iloc[0]).mean()
    assert backtest.run(reshape(prices), "bah").summary.loc["bah", "final_wealth"] == pytest.approx(want, 1e-12)


def test_options_may_be_tables_dicts_and_dates(prices):
    index = prices.pop("SYN8").rename("index")
    terms = {"fees": {"SYN1": "1%"}, "from_": prices.index[10], "assets": ["SYN1", "SYN2"], "cash": False}
    wealth = backtest.run(prices, "bah", benchmark_data=index, **terms).summary["final_wealth"]
    assert wealth["index"] == pytest.approx(index.iloc[-1] / index.iloc[10])
    assert wealth["bah"] == pytest.approx((prices.iloc[-1, :2] / prices.iloc[10, :2]).mean() / 1.005)


def test_a_result_outlives_its_folder(prices, tmp_path):
    first = backtest.run(prices, "eg", out=tmp_path)
    backtest.run(prices, "ogd", out=tmp_path)
    assert "eg" in first.summary.index and (tmp_path / "report.html").exists()


def test_errors_have_the_commands_message(prices):
    with pytest.raises(backtest.Error, match="^unknown strategy .*did you mean"):
        backtest.run(prices, "olmr")
    with pytest.raises(backtest.Error, match="^unknown flag: --feee"):
        backtest.run(prices, feee=1)
    with pytest.raises(backtest.Error, match="absent.csv"):
        backtest.solve("absent.csv")


def test_solve_and_next():
    best = backtest.solve(pd.DataFrame({"cash": [1, 1], "risky": [3, 0.5]}), kind="relatives")
    assert best.weights["risky"] == pytest.approx(0.75) and best.wealth == pytest.approx(2.5 * 0.625)
    assert best.gap < 1e-9
    prices = pd.DataFrame({"A": [100, 200], "B": [100, 100]})
    decision = backtest.next(prices, lambda past: [0.5, 0.5], capital=0, holdings={"B": 8}, force=True)
    assert decision.trades and decision.orders["shares"].to_dict() == {"B": -4, "A": 2}
    assert not backtest.next(prices, "bah", capital=0, holdings={"B": 8}, force=True).trades


def test_next_takes_force_due_and_a_withdrawal():
    prices = pd.DataFrame({"A": [20] * 4, "B": [10] * 4})

    def shares(**terms):
        return backtest.next(prices, "crp", holdings={"A": 30}, **{"capital": 0} | terms).orders["shares"].to_dict()

    none, rebalance = {"A": 0, "B": 0}, {"A": -15, "B": 30}
    assert shares(rebalance=2) == none and shares(rebalance=2, force=True) == rebalance
    assert shares(rebalance=3, delay=1) == rebalance and shares(rebalance=3, delay=1, due=True) == none
    assert shares(capital=-200) == {"A": -20, "B": 20}


def test_compare_equals_the_single_runs(prices):
    sets = {"early": prices.iloc[:60], "late": prices.iloc[60:]}
    strategies = ["eg", {"first": lambda past: np.eye(past.shape[1])[0]}]
    comparison = backtest.compare(sets, strategies, fee="5bp")
    for name, frame in sets.items():
        alone = backtest.run(frame, strategies, fee="5bp").summary["final_wealth"]
        assert comparison.summary.loc[name, "final_wealth"].to_dict() == alone.to_dict()
    assert "first" in comparison.ranks.index and "late" in comparison.latex


def test_a_path_carries_its_options(tmp_path):
    path = tmp_path / "fields.csv"
    path.write_text("date,x,y\n2024-01-02,10,10\n2024-01-03,20,30\n2024-01-04,20,30\n")
    comparison = backtest.compare({"first": f"{path}:column=x", "second": f"{path}:column=y"}, "bah")
    assert comparison.summary.xs("bah", level=1)["final_wealth"].to_dict() == pytest.approx({"first": 2, "second": 3})


@pytest.mark.skipif(not (shutil.which("pdflatex") or os.environ.get("CI")), reason="needs pdflatex")
def test_the_notebook_builds_its_paper(example, monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(example.parents[1] / "python"))
    monkeypatch.chdir(tmp_path)
    nbclient.NotebookClient(nbformat.read(example.with_name("experiment.ipynb"), as_version=4), timeout=300).execute()
    log = (tmp_path / "paper" / "paper.log").read_text(errors="replace")
    assert "undefined" not in log and "Overfull" not in log
    text = subprocess.check_output(["pdftotext", "paper/paper.pdf", "-"], text=True)
    assert "Wealth on North" in text and text.count("feature=value") == 6  # the tuning finds the planted feature


def test_a_tuned_comparison_equals_its_sweeps_and_runs(prices):
    def tilt(past, power, window):
        weights = past[-window:].prod(axis=0) ** power
        return weights / weights.sum()

    sets = {"left": prices.iloc[:, :4], "right": prices.iloc[:, 4:]}
    grids = {"Tilt (ours)": backtest.spec(tilt, power=[-30, 30], window=3), "OLMAR": "olmar:window=3..6"}
    comparison = backtest.compare(sets, grids, tune=prices.index[60], fee="5bp", draw=list(grids))
    for (name, label), setting in comparison.tuned["setting"].items():
        search = backtest.sweep(sets[name].iloc[:60], grids[label], fee="5bp", rank_by="wealth")
        assert setting == search.winner
        alone = backtest.run(sets[name], {label: setting}, fee="5bp", score_from=prices.index[60]).wealth[label]
        pd.testing.assert_series_equal(comparison.wealth.loc[name, label], alone)
    assert len(comparison.tuned) == 4

    curve = comparison.wealth.loc["right", "OLMAR"]
    judged = backtest.run(prices, "bah", score_from=prices.index[60], benchmark_data=curve)
    np.testing.assert_allclose(judged.wealth["OLMAR"], curve)

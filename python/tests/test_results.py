"""What a job returns lasts, and can be passed back."""

import copy
import errno
import gc
import io
import pickle
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

import backtest
from backtest import _binary, _player


def tilt(past, power=1, window=1):
    weights = past[-window:].prod(axis=0) ** -power
    return weights / weights.sum()


MARKETS = {
    "prices": lambda p: (p, {}),
    "returns": lambda p: (p.pct_change().iloc[1:], {"kind": "returns"}),
    "undated": lambda p: (p.to_numpy(), {}),
    "cut": lambda p: (p, {"from_": "2020-02", "to": "2020-05"}),
    "zoned": lambda p: (p.tz_localize("Asia/Tokyo"), {}),
    "hourly": lambda p: (p.set_axis(pd.date_range("2020-03-06", periods=120, freq="h", tz="America/New_York")), {}),
    "monthly": lambda p: (p.set_axis(pd.period_range("2000-01", periods=120, freq="M")), {}),
    "scored late": lambda p: (p, {"score_from": "2020-03"}),
    "with cash": lambda p: (p, {"cash": True, "risk_free": "3%"}),
    "long-short": lambda p: (p, {"long": 1.3, "short": 0.3}),
    "listing late": lambda p: (p.assign(SYN1=p["SYN1"].iloc[30:]), {}),
}


@pytest.mark.parametrize("market", MARKETS)
def test_weights_and_wealth_give_the_same_wealth_again(prices, market):
    data, terms = MARKETS[market](prices)
    first = backtest.run(data, "olmar", fee="5bp", **terms)
    again = backtest.run(
        data,
        "crp",
        weights=first.weights.loc["olmar"],
        benchmark_data=first.wealth["olmar"].rename("old"),
        fee="5bp",
        **terms,
    )
    np.testing.assert_allclose(again.wealth[["weights", "old"]], first.wealth[["olmar", "olmar"]], rtol=1e-10)


def test_weights_may_be_selected_and_named(prices):
    first = backtest.run(prices, "olmar,pamr")
    olmar, want = first.weights.loc["olmar"], first.summary["final_wealth"]
    forms = {
        "reset": olmar.reset_index(),
        "Pickled (v2)": pickle.loads(pickle.dumps(olmar)),
        "kept level": first.weights.loc[["olmar"]],
        "turned": olmar.iloc[::-1, ::-1],
    }
    for result in (backtest.run(prices, weights=forms), backtest.run(prices, forms)):
        np.testing.assert_allclose(result.summary.loc[list(forms), "final_wealth"], want["olmar"], rtol=1e-12)
    assert "ogd" in backtest.run(prices, weights=forms).summary.index
    together = backtest.run(prices, first.weights.loc[["olmar", "pamr"]]).summary["final_wealth"]
    np.testing.assert_allclose(together[["olmar-2", "pamr-2"]], want[["olmar", "pamr"]], rtol=1e-12)
    for data, table in ((prices, olmar.iloc[50:]), (prices.iloc[50:], olmar)):
        late = backtest.run(data, table).wealth["weights"]
        np.testing.assert_allclose(late, first.wealth["olmar"].iloc[50:] / first.wealth["olmar"].iloc[49], rtol=1e-12)


def test_changed_weights_must_say_what_their_dates_mean(prices, returns):
    weights = backtest.run(prices, "olmar,pamr").weights
    mixed = (weights.loc["olmar"] + weights.loc["pamr"]) / 2
    for table in (mixed, weights.loc["olmar"].shift(-1).dropna(), weights.loc["olmar"].set_axis(prices.index[:-1])):
        with pytest.raises(backtest.Error, match='^weights: .*dated="held"'):
            backtest.run(prices, weights=table)
    for dated, held in (("held", mixed), ("close", mixed.shift())):
        wealth = backtest.run(prices, backtest.with_options(mixed, dated=dated)).wealth["weights"]
        assert wealth.iloc[-1] == pytest.approx((1 + (held * returns).sum(axis=1)).prod())
    with pytest.raises(backtest.Error, match="a row for each period"):
        backtest.run(prices.iloc[::5], weights.loc["olmar"])


def test_wealth_is_data_from_its_first_period(prices):
    wealth = backtest.run(prices, "olmar,pamr").wealth[["olmar", "pamr"]]
    assert backtest.run(wealth, "bah").wealth["bah"].iloc[-1] == pytest.approx(wealth.iloc[-1].mean())
    later = backtest.run(wealth.iloc[10:], "bah", kind="prices").wealth["bah"].iloc[-1]
    assert later == pytest.approx((wealth.iloc[-1] / wealth.iloc[10]).mean())


def test_wealth_is_a_factor(prices):
    wealth = backtest.run(prices, "olmar").table("wealth")
    loadings = backtest.run(prices, "olmar", factors=wealth[["olmar", "bah"]]).factors.loc["olmar", "loading"]
    assert loadings[["olmar", "bah"]].tolist() == pytest.approx([1, 0], abs=1e-9)


def test_fixed_weights_are_rebalanced_to(prices):
    best = backtest.solve(prices)
    for result in (backtest.run(prices, best.weights), backtest.run(prices, weights=best.weights.iloc[::-1].to_dict())):
        assert result.summary.loc["fixed", "final_wealth"] == pytest.approx(best.wealth)
    target = backtest.next(prices, "eg").weights
    np.testing.assert_allclose(backtest.run(prices, {"mine": target}).weights.loc["mine"].iloc[-1], target)


def test_orders_are_the_next_holdings(prices):
    first = backtest.next(prices, "crp", capital=100_000, holdings={"SYN1": 500}, force=True)
    for holdings in (first.orders, first.orders["position"]):
        second = backtest.next(prices, "crp", capital=0, holdings=holdings, force=True)
        assert second.orders["held"].to_dict() == first.orders["position"].to_dict()


@pytest.mark.parametrize(
    "grid",
    [
        backtest.spec(tilt, power=[1, 50], window=3),
        {"My tilt, tuned": backtest.spec(tilt, power=[1, 50], window=3)},
        {"olmar": backtest.spec("olmar", window=range(3, 6), eps=2)},
        "Ours=olmar:window=3..5:eps=2",
        backtest.spec("hedge", {"A B": tilt}, "ogd", eta=[0.1, 10]),
        backtest.spec(lambda past, table: table.iloc[0], table=[pd.DataFrame({f"SYN{n}": [1.0]}) for n in (1, 2)]),
    ],
)
def test_a_winner_and_any_other_label_can_be_passed_on(prices, grid):
    search = backtest.sweep(prices, grid)
    want = search.summary["final_wealth"]
    assert backtest.run(prices, search.winner).summary.loc[search.winner, "final_wealth"] == pytest.approx(
        want[search.winner]
    )
    again = backtest.compare([prices], search.summary.sort_values("sharpe").index).summary.loc["data1", "final_wealth"]
    np.testing.assert_allclose(again[want.index], want)
    picked = search.walkforward["setting"].iloc[-1]
    assert backtest.run(prices, {"Picked": picked}).summary.loc["Picked", "final_wealth"] == pytest.approx(want[picked])


def test_a_winner_keeps_its_function_beside_another_of_that_name(prices):
    search = backtest.sweep(prices, backtest.spec(lambda past, n: np.eye(8)[n], n=[0, 1]))
    wealth = backtest.run(prices, [lambda past, n=7: np.eye(8)[n], {"Won": search.winner}]).summary["final_wealth"]
    assert wealth["Won"] == pytest.approx(search.summary.loc[search.winner, "final_wealth"])


@pytest.mark.parametrize("clone", [lambda result: pickle.loads(pickle.dumps(result)), copy.deepcopy])
def test_every_result_survives_pickling(prices, clone):
    jobs = [
        lambda: backtest.run(prices, lambda past: None, format="html,pdf"),
        lambda: backtest.sweep(prices, backtest.spec(tilt, power=[1, 2])),
        lambda: backtest.compare([prices], "eg"),
        lambda: backtest.regret("coins", seeds=2, horizons=[10, 20]),
    ]
    for job in jobs:
        result = job()
        summary, files, page, twin = result.summary, result.files, result._repr_html_(), clone(result)
        del result
        gc.collect()
        pd.testing.assert_frame_equal(twin.summary, summary)
        assert twin.files == files and twin._repr_html_() == page
    assert (
        clone(backtest.solve(prices)).weights.sum()
        == clone(backtest.next(prices, "crp")).weights.sum()
        == pytest.approx(1)
    )


def test_a_pickled_winner_runs_or_says_what_it_has_lost(prices):
    search = backtest.sweep(prices, backtest.spec(tilt, power=[1, 2]))
    assert search.winner in backtest.run(prices, pickle.loads(pickle.dumps(search)).winner).summary.index
    lost = pickle.loads(pickle.dumps(backtest.sweep(prices, backtest.spec(lambda past, n: None, n=[1, 2])))).winner
    with pytest.raises(backtest.Error, match="^lambda, .* could not be pickled"):
        backtest.run(prices, lost)
    assert lost in backtest.run(prices, lost, own={"lambda": lambda past, n: None}).summary.index


@pytest.mark.parametrize("has_out", [False, True])
def test_figures_have_paths_that_outlive_the_result(prices, tmp_path, has_out):
    path = backtest.run(prices, "eg", format="pdf", out=tmp_path if has_out else None).path("figures/wealth.pdf")
    gc.collect()
    assert path.read_bytes().startswith(b"%PDF")


def test_a_missing_file_names_its_keyword(prices):
    result = backtest.run(prices, "eg", format="html", save_weights=False)
    assert "eg" in result.summary.index
    with pytest.raises(backtest.Error, match='format that includes "pdf"'):
        result.path("figures/wealth.pdf")
    with pytest.raises(backtest.Error, match="save_weights=True"):
        _ = result.weights


def test_names_and_numbers_keep_their_types(prices):
    summary = backtest.sweep(prices, "olmar:window=9..10").summary
    assert summary["window"].tolist() == [9, 10]
    labels = ["window", "date", "period", "NA", "007", "=1+1"]
    result = backtest.run(prices.rename(columns={"SYN1": "NA", "SYN2": "asset"}), dict.fromkeys(labels, "eg"))
    assert result.summary.index[:6].tolist() == result.wealth.columns[:6].tolist() == labels
    assert (result.wealth.dtypes == "float").all() and (result.weights.dtypes == "float").all()
    assert result.wealth.index.equals(prices.index[1:]) and result.weights.loc["007"].columns[0] == "NA"


def test_a_parameter_may_have_the_name_of_a_column(prices):
    names = ["period", "limit", "dataset", "volatility"]
    search = backtest.sweep(
        prices, backtest.spec(lambda past, **_: None, **dict.fromkeys(names, (1, 2))), no_validate=True
    )
    assert search.summary.loc[search.winner, [*names[:3], "volatility_parameter"]].tolist() == [1, 1, 1, 1]
    assert search.summary["volatility"].between(0.1, 0.5).all()


def test_wealth_beyond_float64_is_infinite():
    relatives = pd.DataFrame({"A": [1e100] * 4, "B": [1.0] * 4})
    assert backtest.solve(relatives, kind="relatives").wealth == np.inf
    result = backtest.run(relatives, "bah", kind="relatives")
    assert result.wealth["bah"].iloc[-1] == result.summary.loc["bah", "final_wealth"] == np.inf


def test_regret_is_the_commands(binary, tmp_path):
    flags = ["--model", "gbm", "-s", "eg", "--seeds", "3", "--horizons", "20,40", "--out", tmp_path]
    subprocess.run([binary, "regret", *flags], check=True, capture_output=True)
    summary = backtest.regret("gbm", ["eg", {"same": lambda past: None}, "bah"], seeds=3, horizons=[20, 40]).summary
    assert summary.loc["eg", "regret"].tolist() == pytest.approx(
        pd.read_csv(tmp_path / "summary.csv")["regret"].tolist()
    )
    assert summary.loc[("same", 40), "regret"] == pytest.approx(summary.loc[("bah", 40), "regret"])


def test_a_long_job_shows_its_progress(prices, capsys):
    def slow(past, n):
        time.sleep(0.002)

    backtest.sweep(prices, backtest.spec(slow, n=range(6)), no_validate=True, progress=True)
    lines = capsys.readouterr().err.split("\r")
    assert any("%" in line and line.startswith("[#") for line in lines) and not lines[-2].strip()
    backtest.run(prices, "eg")
    assert not capsys.readouterr().err and not sys.stderr.isatty()


def test_a_pipe_that_windows_has_closed_ends_the_conversation():
    class Closed(io.BytesIO):
        def write(self, answer):
            raise OSError(errno.EINVAL, "Invalid argument")

    start, close = b'{"name":"f","parameters":{},"dataset":""}', np.ones(4).tobytes()
    sent = [(_binary.START, start), (_binary.ASSETS, b'["A"]'), (_binary.CLOSE, close), (_binary.OUTPUT, b"more")]
    frames = io.BytesIO(b"".join(_binary.HEADER.pack(kind, 1, len(payload)) + payload for kind, payload in sent))
    output = _binary.Output()
    _binary._serve(frames, Closed(), _player.Cast({"f": tilt}, {}, {}), output, print)
    assert not output.printed

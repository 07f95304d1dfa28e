"""A keyword argument is understood rightly, or refused by its name."""

import datetime
import decimal
import io
import pathlib

import numpy as np
import pandas as pd
import polars as pl
import pytest

import backtest


def final(data, strategy="bah", **options):
    return backtest.run(data, strategy, format="csv", save_weights=False, **options).summary["final_wealth"].iloc[0]


@pytest.mark.parametrize(
    "option",
    [
        {"fee": [0, 0.001]},
        {"fee": (0.001,)},
        {"fee": np.array([0, 0.001])},
        {"fee": {"SYN1": 0.001}},
        {"fee": pd.Series({"SYN1": 0.001})},
        {"fee": True},
        {"delay": range(3)},
        {"rebalance": ["weekly", "monthly"]},
        {"risk_free": [0.01, 0.02]},
        {"cash": "no"},
        {"cash": [True, False]},
        {"benchmark": pd.Series([1.0, 2.0])},
        {"benchmark": len},
        {"assets": []},
        {"assets": ""},
        {"assets": iter([])},
        {"members": {}},
        {"members": ["SYN1"]},
        {"benchmark_data": io.StringIO("a,b")},
        {"assets": {"SYN1": 0.5}},
        {"assets": pd.Series({"SYN1": True, "SYN2": False})},
        {"assets": [["SYN1"], ["SYN2"]]},
        {"exclude": pd.Series({"SYN1": 0.5})},
        {"groups": {"tech": ["SYN1", "SYN2"]}},
        {"benchmark_data": {"a": 1}},
        {"fees": pd.DataFrame()},
        {"from_": ["2020-02", "2020-03"]},
        {"out": True},
        {"weights": {"mine": "weights.csv"}},
        {"own": [len]},
        {"column": b"close"},
    ],
    ids=lambda option: next(iter(option)),
)
def test_what_a_flag_cannot_take_is_refused_by_name(prices, option):
    with pytest.raises(backtest.Error, match=f"^{next(iter(option))} is "):
        backtest.run(prices, "bah", **option)


def test_two_spellings_of_an_option_are_refused(prices):
    with pytest.raises(backtest.Error, match="from_ and from are the same"):
        backtest.run(prices, from_="2020-02", **{"from": "2020-03"})


@pytest.mark.parametrize(
    "kind",
    [list, tuple, set, np.array, pd.Index, pd.Series, pl.Series, iter, lambda names: dict.fromkeys(names).keys()],
)
def test_names_may_be_any_collection(prices, kind):
    prices = prices.rename(columns={"SYN1": 'A, "Inc"'})
    names = ['A, "Inc"', "SYN3"]
    assert final(prices, assets=kind(names)) == pytest.approx((prices.iloc[-1] / prices.iloc[0])[names].mean())


@pytest.mark.parametrize("kind", [list, np.array, pd.Series])
def test_names_may_be_numbers(prices, kind):
    prices.columns = range(10001, 10009)
    assert final(prices, assets=kind([10002])) == pytest.approx(prices[10002].iloc[-1] / prices[10002].iloc[0])


def test_an_empty_list_or_dict_changes_nothing(prices):
    assert final(prices, exclude=[], fees={}) == final(prices)
    assert backtest.next(prices, "crp", capital=1000, holdings={}).orders["held"].eq(0).all()


@pytest.mark.parametrize("name", ["a=b", "book/price", "size (log)", "-size", ""])
def test_a_name_that_would_be_cut_is_refused(prices, name):
    with pytest.raises(backtest.Error, match="^signals has the name"):
        backtest.run(prices, signals={name: prices})


def test_an_encoding_is_for_files_only(prices):
    assert "é" in backtest.run(prices.rename(columns={"SYN1": "é"}), "bah", encoding="gbk").weights


@pytest.mark.parametrize("fee", [np.float32(0.125), np.array(0.125), decimal.Decimal("0.125")])
def test_a_number_may_be_of_any_type(prices, fee):
    assert final(prices, max_weight=fee, fee=fee / 125) == pytest.approx(final(prices, fee="10bp", max_weight="12.5%"))


@pytest.mark.parametrize(
    "date",
    [
        datetime.date(2020, 2, 3),
        np.datetime64("2020-02-03T00:00:00.000000000"),
        np.datetime64("2020-02"),
        pd.Period("2020-02"),
        pd.Timestamp("2020-02-03", tz="America/New_York"),
        pd.Timestamp("2020-02-03", tz="Asia/Tokyo"),
    ],
    ids=str,
)
def test_a_date_may_be_of_any_type(prices, date):
    assert final(prices, from_=date) == final(prices.loc["2020-02-03":])


@pytest.mark.parametrize("start", ["2020-03-06 00:00", "2020-03-06 16:00"])
@pytest.mark.parametrize("step", ["h", "B"])
@pytest.mark.parametrize("zone", [None, "America/New_York"])
def test_a_tables_own_dates_cut_it_as_pandas_does(prices, start, step, zone):
    prices.index = pd.date_range(start, periods=120, freq=step, tz=zone)
    assert final(prices, from_=prices.index[8], to=prices.index[47]) == final(prices.iloc[8:48])
    assert final(prices, to=prices.index[24]) == final(prices.iloc[:25])
    assert len(backtest.run(prices, "bah", score_from=prices.index[100]).wealth) == 20


def test_a_dict_gives_names_where_a_flag_takes_them(prices):
    windows = backtest.run(prices, "bah", window={"2020": "2020-02..2020-03"}).table("windows", ["window", "strategy"])
    want = (prices.loc["2020-03-31"] / prices.iloc[0]).mean() / (prices.loc["2020-01-31"] / prices.iloc[0]).mean()
    assert windows.loc[("2020", "bah"), "final_wealth"] == pytest.approx(want)


def test_a_home_folder_is_expanded(prices, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    prices.to_csv(tmp_path / "prices.csv")
    assert "bah" in backtest.run("~/prices.csv", "bah", out=pathlib.Path("~/report")).summary.index
    assert sorted(path.name for path in tmp_path.iterdir()) == ["prices.csv", "report"]


def test_a_table_takes_the_options_that_an_error_advises(prices):
    rates = pd.Series(0.02, prices.index)
    with pytest.raises(backtest.Error, match=r'^risk_free: .*with_options\(risk_free, unit="') as caught:
        backtest.run(prices, "bah", risk_free=rates)
    assert ".csv" not in str(caught.value)
    sharpes = [
        backtest.run(prices, "bah", risk_free=rate).summary.loc["bah", "sharpe"]
        for rate in ("2%", backtest.with_options(rates, unit="fraction"))
    ]
    assert sharpes[0] == pytest.approx(sharpes[1], 0.02)

"""A table means what it says, whichever library it is from and however it is indexed."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import backtest


def polars(frame):
    return pl.DataFrame({name: column.tolist() for name, column in frame.reset_index().items()})


def growth(prices):
    return (prices.iloc[-1] / prices.iloc[0]).mean()


@pytest.mark.parametrize("convert", [polars, lambda p: polars(p).lazy(), lambda p: polars(p).cast({"date": pl.Date})])
def test_polars_goes_wherever_pandas_does(prices, convert):
    want = backtest.run(prices, "bah").summary.loc["bah", ["final_wealth", "cagr"]].tolist()
    table = convert(prices)
    for summary in (
        backtest.run(table, "bah").summary,
        backtest.compare({"a": table, "b": table}, "bah").summary.loc["b"],
        backtest.compare([table, table], "bah").summary.loc["data2"],
        backtest.compare(table, "bah").summary.loc["data1"],
    ):
        assert summary.loc["bah", ["final_wealth", "cagr"]].tolist() == want
    weights = convert(pd.DataFrame({"SYN2": 1.0}, prices.index))
    wealth = backtest.run(table, {"second": weights}, benchmark_data=convert(prices[["SYN3"]])).summary["final_wealth"]
    assert wealth["second"] == pytest.approx(growth(prices[["SYN2"]]))
    assert np.isclose(wealth, growth(prices[["SYN3"]])).any()


MONTHS = pd.period_range("2000-01", periods=120, freq="M")


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(MONTHS.year * 100 + MONTHS.month).rename(None),
        pd.Index(MONTHS.year * 100.0 + MONTHS.month).rename(None),
        pd.Index(MONTHS.year * 100 + MONTHS.month).rename("stamp"),
        pd.Index(MONTHS.year * 10000 + MONTHS.month * 100 + MONTHS.days_in_month).rename(None),
        pd.Index(MONTHS.strftime("%Y%m")),
        pd.MultiIndex.from_arrays([MONTHS.year, MONTHS.month], names=["year", "month"]),
        MONTHS,
    ],
)
@pytest.mark.parametrize("names", [list("ABCDEFGH"), range(101, 109)])
def test_an_index_of_months_dates_the_rows(prices, index, names):
    summary = backtest.run(prices.set_axis(index).set_axis(names, axis=1), "bah").summary
    assert summary.loc["bah", "cagr"] == pytest.approx(growth(prices) ** (12 / 119) - 1, 2e-3)


def test_a_few_consecutive_months_are_months(prices):
    result = backtest.run(prices.iloc[:6].set_axis(range(200001, 200007)), "bah", kind="prices")
    assert result.wealth.index[-1] == pd.Timestamp("2000-06-30")


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(500, 620),
        pd.RangeIndex(45000, 45120),
        pd.Index(np.arange(120) ** 2),
        pd.RangeIndex(7, 127, name="n0"),
    ],
)
@pytest.mark.parametrize("names", [list("ABCDEFGH"), range(101, 109)])
def test_row_numbers_are_neither_dates_nor_an_asset(prices, index, names):
    result = backtest.run(prices.set_axis(index).set_axis(names, axis=1), "bah")
    assert result.wealth.index.name == "period" and result.wealth["bah"].iloc[-1] == pytest.approx(growth(prices))


def test_an_index_that_may_be_years_is_refused_until_it_is_named(prices):
    yearly = prices.set_axis(range(1900, 2020))
    with pytest.raises(backtest.Error, match="index of data, 1900 to 2019, may hold years or row numbers"):
        backtest.run(yearly)
    assert backtest.run(yearly.rename_axis("year"), "bah").wealth.index[-1] == pd.Timestamp("2019-12-31")
    with pytest.raises(backtest.Error, match="index of data has fractions"):
        backtest.run(prices.set_axis(2000 + np.arange(120) / 12))


def test_fiscal_quarters_end_when_they_do(prices):
    quarters = pd.period_range("2000Q1", periods=120, freq="Q-JUN")
    for table in (prices.set_axis(quarters), prices.set_axis(quarters.rename("date")).reset_index()):
        assert backtest.run(table, "bah").wealth.index[0] == pd.Timestamp("1999-12-31")


@pytest.mark.parametrize(
    "shape",
    [
        lambda fees: fees,
        lambda fees: fees.rename("spread").rename_axis("code"),
        lambda fees: fees.to_dict(),
        lambda fees: fees.to_frame("fee"),
        lambda fees: fees.rename_axis("asset").reset_index(name="fee"),
        lambda fees: fees.rename_axis("asset").reset_index(name="fee").iloc[::-1],
    ],
)
@pytest.mark.parametrize("names", [range(10001, 10009), range(8), list("ABCDEFGH")])
def test_a_list_of_assets_keeps_its_index(prices, names, shape):
    fees = shape(pd.Series([0.008, 0.004], pd.Index(names[:2])))
    wealth = backtest.run(prices.set_axis(names, axis=1), "bah", fees=fees).summary.loc["bah", "final_wealth"]
    assert wealth == pytest.approx(growth(prices) / (1 + 0.012 / 8))


def test_members_may_be_booleans(prices):
    members = pd.DataFrame(False, prices.index, prices.columns).assign(SYN2=True)
    assert backtest.run(prices, "crp", members=members).wealth["crp"].iloc[-1] == pytest.approx(
        growth(prices[["SYN2"]])
    )


@pytest.mark.parametrize("weights", [np.full((120, 8), 1 / 8), pd.DataFrame(np.full((120, 8), 1 / 8))])
def test_weights_must_say_when_they_are_traded(prices, weights):
    with pytest.raises(backtest.Error, match="^weights: .*period or from_close"):
        backtest.run(prices.to_numpy(), weights=weights)


def test_a_data_set_may_have_any_name(prices, example):
    names = ["S&P/TSX", "NYSE (O), v1.0", "a.zip", 2020, "007"]
    comparison = backtest.compare(dict.fromkeys(names, prices) | {"file.gz": example}, "bah")
    assert comparison.summary.index.unique("dataset").tolist() == [*map(str, names), "file.gz"]
    assert backtest.compare([example, prices], "bah").summary.index.unique("dataset").tolist() == ["prices", "data2"]


@pytest.mark.parametrize(
    "data", [{"A": [1, 2]}, [[1.0, 2.0], [1.1, 2.1]], np.ones((2, 2, 2)), pd.DataFrame(), object()]
)
def test_what_is_no_table_is_refused(data):
    with pytest.raises(backtest.Error, match="^data is "):
        backtest.run(data)


HOURS = pd.date_range("2020-03-06", periods=120, freq="h", tz="America/New_York")  # the clocks change on the 8th


@pytest.mark.parametrize(
    "index", [HOURS, HOURS.tz_convert("UTC"), pd.bdate_range("2020", periods=120, tz="Asia/Tokyo")]
)
def test_dates_keep_their_zone(prices, index):
    prices, seen = prices.set_axis(index), []

    def spy(past, date):
        assert str(date.tz) == str(index.tz)
        seen.append(prices.index.get_loc(date))

    result = backtest.run(prices, spy)
    assert seen == list(range(1, 119))
    assert result.wealth.index.equals(index[1:]) and result.weights.loc["spy"].index.equals(index[1:])
    assert str(result.wealth.index.tz) == str(index.tz)


def test_each_data_set_keeps_its_own_zone(prices):
    seen = set()

    def spy(assets, date):
        seen.add((len(assets), str(date.tz)))

    sets = {
        "a": prices.iloc[:, :2].tz_localize("Asia/Tokyo"),
        "b": prices.iloc[:, :3].tz_localize("Europe/Paris"),
        "c": prices,
    }
    backtest.compare(sets, spy)
    assert seen == {(2, "Asia/Tokyo"), (3, "Europe/Paris"), (8, "None")}

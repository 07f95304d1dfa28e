import numpy as np
import pandas as pd
import pytest

import backtest

SIGNED = {"SYN1": 0.8, "SYN2": 0.6, "SYN3": -0.3}


def daily(yearly):
    return (1 + yearly) ** (1 / 252) - 1


def keep(past, previous):
    return previous


@pytest.mark.parametrize("borrow_fee", ["5%", 0.05, {"SYN3": "5%"}, pd.Series({"SYN3": 0.05, "SYN1": 0.1})])
def test_signed_weights_earn_and_pay_by_the_formula(prices, borrow_fee):
    table = pd.DataFrame(SIGNED, prices.index)
    terms = {"long": 1.4, "short": "30%", "borrow_fee": borrow_fee, "margin_spread": "2%"}
    wealth = backtest.run(prices, {"function": lambda past: SIGNED, "table": table}, **terms).wealth
    relatives = (prices / prices.shift()).iloc[1:, :3]
    growth = relatives @ pd.Series(SIGNED) - 0.1 - 0.3 * daily(0.05) - 0.1 * daily(0.02)
    np.testing.assert_allclose(wealth["table"], growth.cumprod(), rtol=1e-12)
    np.testing.assert_allclose((wealth["function"] / wealth["function"].shift()).iloc[1:], growth.iloc[1:], rtol=1e-12)


def test_borrow_fees_may_be_a_file(prices, tmp_path):
    path = tmp_path / "rates.csv"
    path.write_text("asset,rate\nSYN3,5%\n")
    runs = [backtest.run(prices, lambda past: SIGNED, long=1.4, short=0.3, borrow_fee=fee) for fee in (path, "5%", 0)]
    by_file, by_rate, free = (run.wealth["lambda"].iloc[-1] for run in runs)
    assert by_file == by_rate < free


@pytest.mark.parametrize(("long", "short"), [(1.3, 0.3), (1, 1), (2, 0), (0.5, 0.8)])
@pytest.mark.parametrize("cash", [False, True])
def test_previous_starts_at_the_net_exposure(prices, long, short, cash):
    weights = backtest.run(prices, keep, long=long, short=short, cash=cash).weights.loc["keep"]
    np.testing.assert_allclose(weights[prices.columns], (long - short) / (8 + cash), atol=1e-12)


@pytest.mark.parametrize("cash", [False, True])
def test_previous_stays_a_portfolio_as_assets_come_and_go(prices, cash):
    prices.iloc[:30, 7] = prices.iloc[60:, 0] = np.nan

    def once(past, previous):
        return {"SYN1": 0.5, "SYN2": 0.5, "SYN3": -1} if len(past) == 1 else previous

    weights = backtest.run(prices, once, long=1, short=1, cash=cash, delist_after=2).weights.loc["once"]
    assert weights.iloc[40][["SYN1", "SYN3", "SYN8"]].tolist() == pytest.approx([0.5, -1, 0])
    assert weights.iloc[-1][prices.columns].sum() == pytest.approx(-0.5 if cash else 0)


@pytest.mark.parametrize(("terms", "weights"), [({}, {"SYN1": 0.4}), ({"long": 2}, {"SYN1": 1.5})])
def test_with_cash_the_rest_is_in_previous(prices, terms, weights):
    seen = []

    def partly(past, previous):
        seen.append(previous[-1])
        return weights

    held = backtest.run(prices, partly, cash=True, **terms).weights.loc["partly", "CASH"]
    np.testing.assert_allclose([seen[1:], held.iloc[2:]], 1 - weights["SYN1"])


def test_weights_beyond_the_terms_are_refused_with_the_remedy(prices):
    for strategy in (lambda past: SIGNED, pd.DataFrame(SIGNED, prices.index)):
        for terms in ({}, {"long": 1.2, "short": 0.2}):
            with pytest.raises(backtest.Error, match="--long 140% --short 30%"):
                backtest.run(prices, strategy, **terms)


def test_a_run_takes_a_ranking(prices):
    assert "sharpe" in repr(backtest.run(prices, "eg,olmar", long=1.3, short=0.3, rank_by="sharpe")).lower()
    with pytest.raises(backtest.Error, match="rank-by"):
        backtest.run(prices, "eg", rank_by="luck")


def test_next_takes_short_positions_and_a_debt():
    prices = pd.DataFrame({"A": [10, 10], "B": [10, 10]})
    terms = {"long": 2, "short": 0.5, "capital": -100, "holdings": {"A": 120, "B": -10}}
    decision = backtest.next(prices, lambda past: [2, -0.5], **terms)
    assert decision.orders["position"].to_dict() == {"B": -50, "A": 200}
    assert "500.00 borrowed" in decision.advice

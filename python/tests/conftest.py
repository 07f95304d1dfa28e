import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest

CHECKOUT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session", autouse=True)
def binary(tmp_path_factory):
    path = tmp_path_factory.mktemp("bin") / "backtest"
    subprocess.run(["go", "build", "-o", path, "./cmd/backtest"], cwd=CHECKOUT, check=True)
    os.environ["BACKTEST_BINARY"] = str(path)
    return path


@pytest.fixture(scope="session")
def example():
    return CHECKOUT / "examples" / "prices.csv"


@pytest.fixture
def prices(example):
    return pd.read_csv(example, index_col=0, parse_dates=True).iloc[:120]


@pytest.fixture
def returns(prices):
    return prices.pct_change().iloc[1:]

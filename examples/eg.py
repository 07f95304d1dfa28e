"""Exponentiated gradient as a program: backtest --data prices.csv --exec "python3 eg.py" """

import json
import math
import sys

eta = 0.05
weights: "dict[str, float]" = {}  # by asset, since assets come and go

for line in sys.stdin:
    close = json.loads(line)
    eta = close.get("parameters", {}).get("eta", eta)  # as in --program mine="python3 eg.py" -s mine:eta=0.1
    assets = close["assets"]
    b = [weights.get(asset, 1 / len(assets)) for asset in assets]
    if close["relatives"] is not None:
        x = close["relatives"]
        gain = sum(bi * xi for bi, xi in zip(b, x)) or 1
        top = max(x)
        b = [bi * math.exp(eta * (xi - top) / gain) for bi, xi in zip(b, x)]
    total = sum(b)
    weights = {asset: bi / total for asset, bi in zip(assets, b)}
    print(json.dumps(list(weights.values())), flush=True)

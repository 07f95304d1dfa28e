package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/strategies/rolling"
)

func baseline() []Definition {
	return family("baseline", []Definition{{
		Name: "bah", Summary: "buy equal amounts of every asset, and never trade again", Cost: "n",
		Sides: plays(engine.SignedWeights),
		New:   func(u *engine.Universe, _ Settings) (engine.Strategy, error) { return engine.BuyAndHold().New(u) },
	}, {
		Name: "market", Summary: "bah that also buys each new listing, with an equal share of the wealth", Cost: "n",
		Sides: plays(engine.SignedWeights),
		New:   func(u *engine.Universe, _ Settings) (engine.Strategy, error) { return engine.MarketPortfolio().New(u) },
	}, {
		Name: "crp", Summary: "rebalance to the same weights at every close", Cost: "n",
		Parameters: []Parameter{givenWeights()}, New: newConstant, FirstTarget: whenListed, Sides: constantSides,
	}, {
		Name: "cash", Summary: "holds nothing, and earns the risk-free rate", Cost: "1", Sides: plays(engine.SignedWeights),
		New: func(u *engine.Universe, _ Settings) (engine.Strategy, error) { return engine.Cash().New(u) },
	}, {
		Name: "inverse-volatility", Cost: "window n", Needs: overWindow("window", 1.5),
		Sides:      plays(engine.NetBook),
		Summary:    "weights in proportion to one over volatility, and none where there is no volatility",
		Parameters: []Parameter{riskWindow()},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return rolling.Allocate(u, s.Integer("window"), rolling.InverseVolatility()), nil
		},
	}, {
		Name: "min-variance", Summary: "the portfolio of least variance under a shrunk covariance",
		Sides: plays(engine.SignedWeights),
		Paper: "Markowitz 1952", Cost: quadraticCost, Needs: quadraticNeeds,
		Parameters: covarianceParameters(), New: byRisk(rolling.MinVariance),
	}, {
		Name: "mean-variance", Summary: "the portfolio with the highest mean return less gamma/2 times its variance",
		Sides: plays(engine.SignedWeights),
		Paper: "Markowitz 1952", Cost: quadraticCost, Needs: quadraticNeeds,
		Parameters: append(covarianceParameters(), Number("gamma", 5, 1e-6, 1e6, "the aversion to risk")),
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			return rolling.Allocate(u, s.Integer("window"), rolling.MeanVariance(s.Number("shrink"), s.Number("gamma"))), nil
		},
	}, {
		Name: "max-diversification", Summary: "the highest ratio of the assets' mean volatility to the portfolio's",
		Sides: plays(engine.NetBookWithinLimits),
		Paper: "Choueifaty and Coignard 2008", Cost: quadraticCost, Needs: quadraticNeeds,
		Parameters: covarianceParameters(), New: byRisk(rolling.MaxDiversification),
	}, {
		Name: "risk-parity", Summary: "every asset contributes the same to the variance",
		Sides: plays(engine.NetBook),
		Paper: "Maillard, Roncalli and Teïletche 2010", Cost: "window n", Needs: overWindow("window", 1.5),
		Parameters: covarianceParameters(), New: byRisk(rolling.RiskParity),
	}, {
		Name:    "hrp",
		Summary: "hierarchical risk parity: orders the assets by clustering, and splits the wealth between halves by their variances",
		Sides:   plays(engine.NetBook),
		Paper:   "López de Prado 2016", Cost: "window n²", Needs: overWindow("window", 2.5),
		Parameters: covarianceParameters(), New: byRisk(rolling.HierarchicalRiskParity),
	}})
}

const quadraticCost = "window n min(k, window), for k assets held"

func covarianceParameters() []Parameter { return []Parameter{riskWindow(), shrinkage()} }

func shrinkage() Parameter {
	return Number("shrink", 0.1, 1e-6, 1, "the share of the covariance replaced by the mean variance times the identity")
}

func byRisk(rule func(shrink float64) rolling.Rule) func(*engine.Universe, Settings) (engine.Strategy, error) {
	return func(u *engine.Universe, s Settings) (engine.Strategy, error) {
		return rolling.Allocate(u, s.Integer("window"), rule(s.Number("shrink"))), nil
	}
}

// longestWindow limits windows whose cost grows only in proportion.
const longestWindow = 100_000

func riskWindow() Parameter {
	return Integer("window", 60, 2, longestWindow, "the periods over which risk is measured")
}

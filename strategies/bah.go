package strategies

import "example.com/backtest/engine"

func bah() Definition {
	return Definition{
		Name: "bah", Family: baseline, Summary: "buy equal amounts of every asset, and never trade again", Cost: "n",
		New: func(u *engine.Universe, _ Settings) (engine.Strategy, error) { return engine.BuyAndHold().New(u) },
	}
}

func market() Definition {
	return Definition{
		Name: "market", Family: baseline, Summary: "bah that also buys each new listing, with an equal share of the wealth", Cost: "n",
		New: func(u *engine.Universe, _ Settings) (engine.Strategy, error) { return engine.MarketPortfolio().New(u) },
	}
}

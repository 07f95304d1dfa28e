package strategies_test

import (
	"testing"

	"example.com/backtest/engine/strategytest"
	"example.com/backtest/strategies"
)

// variations reach the code that default settings do not.
const variations = `ogd:schedule=doubling,ogd:schedule=fixed:horizon=50:g=2,ogd:eta=1e12,ftrl:regularizer=entropy,
	ftrl:eta=1e12,eg:eta=1e12,ogd-sc:m=1e-12,adagrad:scale=1e12,lb-omd:eta=0.99,bandit:explore=1,ons:delta=1:beta=0.2:eta=0.1,
	up:prior=jeffreys:samples=99,anticor:window=4:drift=1,anticor2:window=2,pamr:variant=1,pamr:variant=2,cwmr:variant=stdev,
	olmar:published=1,olmar:window=1,olmar2:alpha=0,rmr:window=1,rmr:window=2,rmr:window=12,tco:variant=2:lam=0.01,sp:gamma=1,
	linear:loss=absolute,linear:loss=huber,linear:loss=logistic:lags=1,momentum:window=3:k=1,inverse-volatility:window=4,
	min-variance:window=3:shrink=1e-6,risk-parity:window=3:shrink=1e-6,hrp:window=3:shrink=1,
	max-diversification:window=3:shrink=1e-6,mean-variance:window=3:gamma=1e-6,eg:eta=0,m0:beta=0,bk:c=0,rprt:theta=0,cwmr:phi=0,
	cwmr:phi=0:variant=stdev,optimistic:hint=mean,optimistic:hint=reversion,ogd:schedule=adaptive,ftrl:schedule=adaptive,
	fixed-share(bah,pamr),flh(olmar),flh(ons),flh(hold(market,ftl)),olu:eta=1e12:beta=1e-12,spolc:window=2:gamma=0,bnn:levels=1,
	corn:rho=-1,hedge(bah,hold(pamr,ftl)):eta=2`

const onSignals = "top(past-return:window=4:skip=1):buffer=1,rank(learn(-past-volatility:window=3,past-return:window=2:skip=0))," +
	"optimize(past-return:window=4:skip=0):window=9,optimize(past-volatility:window=2):window=2:shrink=1e-6:forecast=return:gamma=1e-6"

func TestEveryStrategyConforms(t *testing.T) {
	entries, err := strategies.Builtin().Entries("all", variations, onSignals)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		t.Run(entry.Label, func(t *testing.T) {
			t.Parallel()
			strategytest.Check(t, entry)
		})
	}
}

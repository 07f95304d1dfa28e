package strategies

import (
	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/oco"
)

func linear() Definition {
	return Definition{
		Name: "linear", Family: trend, Cost: "lags n",
		Summary:   "learns one linear forecast of every asset's next return from its last ones, and strides toward it",
		Guarantee: "ogd's, on the forecast's loss and not on wealth",
		Parameters: []Parameter{
			Choice("loss", "what a wrong forecast costs; logistic forecasts only the sign", "squared", "absolute", "huber", "logistic"),
			Integer("lags", 5, 1, 1000, "how many past returns it uses"),
			Positive("radius", 1, "the greatest length of the coefficients"),
			stepScale(),
			Positive("delta", 0.02, "the error at which huber turns from squared to absolute"),
			strideLength(1),
		},
		New: func(u *engine.Universe, s Settings) (engine.Strategy, error) {
			a := &autoregression{ogd: oco.NewOGD(oco.Ball{Coordinates: s.Integer("lags"), Radius: s.Number("radius")}, oco.Anytime(s.Number("scale")))}
			switch a.loss.Penalty = oco.Squared; s.Text("loss") {
			case "absolute":
				a.loss.Penalty = oco.Absolute
			case "huber":
				a.loss.Penalty = oco.Huber(s.Number("delta"))
			case "logistic":
				a.loss.Penalty = oco.Logistic
			}
			u.TrackValues(&a.predictions, 0)
			return react(u, a.forecast, stride(s.Number("eps")))
		},
	}
}

type autoregression struct {
	ogd                  *oco.OGD
	loss                 oco.Regression
	returns, predictions []float64
}

func (a *autoregression) forecast(p *engine.Period) []float64 {
	coefficients, n := a.ogd.Point(), len(p.Relatives)
	if p.Number <= len(coefficients) {
		return nil
	}
	past := p.Past(len(coefficients) + 1)
	a.returns = vec.Resize(a.returns, len(past))
	for i, x := range past {
		a.returns[i] = min(x-1, 1) // one freak rise must not set the step for good
	}
	a.loss.Features, a.loss.Targets = a.returns[:len(past)-n], a.returns[len(past)-n:]
	a.ogd.Descend(a.loss.Gradient(coefficients))
	a.loss.Features = a.returns[n:]
	a.loss.Predict(a.predictions, coefficients)
	return a.predictions
}

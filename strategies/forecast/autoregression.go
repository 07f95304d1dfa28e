package forecast

import (
	"example.com/backtest/engine"
	"example.com/backtest/internal/vec"
	"example.com/backtest/oco"
)

// Autoregression forecasts each asset's next return, x - 1, as one linear function of its last ones.
// The model plays the coefficients, one for each lag, and suffers the penalty.
func Autoregression(u *engine.Universe, model oco.GradientLearner, penalty oco.Penalty) Func {
	var returns, f []float64
	u.TrackValues(&f, 0)
	loss := &oco.Regression{Penalty: penalty}
	return func(p *engine.Period) []float64 {
		coefficients, n := model.Point(), len(p.Relatives)
		if p.Number <= len(coefficients) {
			return nil
		}
		past := p.Past(len(coefficients) + 1)
		returns = vec.Resize(returns, len(past))
		for i, x := range past {
			returns[i] = min(x-1, 1) // capped, or one extreme return would shrink every later step
		}
		loss.Features, loss.Targets = returns[:len(past)-n], returns[len(past)-n:]
		model.Descend(loss.Gradient(coefficients))
		loss.Features = returns[n:]
		loss.Predict(f, coefficients)
		return f
	}
}

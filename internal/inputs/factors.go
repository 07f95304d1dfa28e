package inputs

import (
	"context"
	"fmt"

	"example.com/backtest/data"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
	"example.com/backtest/research"
)

// loadFactors reads the factors, whose column RF is the risk-free rate unless that was given.
func (in *Inputs) loadFactors(ctx context.Context, r Request) (err error) {
	if r.Factors == "" {
		return nil
	}
	in.factors, err = data.LoadFactors(ctx, r.Factors, in.options())
	if err != nil {
		return err
	}
	reading := in.factors.Reading
	in.console.Note(reading.Lines()[0])
	in.Reading.Inputs = append(in.Reading.Inputs, reading.Inputs...)
	in.usesOwnRiskFree = r.HasRiskFree || in.Market.RiskFree != nil
	if in.usesOwnRiskFree || !in.factors.HasRiskFree() {
		return nil
	}
	in.Market.RiskFree, err = in.factors.RiskFree(in.Market)
	if err != nil {
		return option.Errorf("%s: its column RF serves as the risk-free rate, unless you give {RiskFree}: %w", reading.Source, err)
	}
	note := "the column RF of " + text.Printable(reading.Source) + " is the risk-free rate"
	in.console.Note("Note: " + note)
	in.Reading.Notes = append(in.Reading.Notes, note)
	return nil
}

// Attribution lines the factors up with the scored periods. It is nil without factors.
func (in *Inputs) Attribution(cashGrowth []float64) (*research.Attribution, error) {
	if in.factors == nil {
		return nil, nil
	}
	factors, err := in.factors.Over(in.Market, in.Rules.ScoreFrom)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.factors.Reading.Source, err)
	}
	if in.usesOwnRiskFree {
		factors.RiskFree = nil
	}
	attribution, err := research.NewAttribution(*factors, in.Rules.ScoreFrom, cashGrowth)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.factors.Reading.Source, err)
	}
	return attribution, nil
}

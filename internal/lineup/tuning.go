package lineup

import (
	"slices"

	"example.com/backtest/option"
	"example.com/backtest/reports"
	"example.com/backtest/strategies"
)

// Tunable returns a grid for each spec that has a list or a range of values. It fails if there is none.
func (l *Lineup) Tunable() (grids []*strategies.Grid, err error) {
	all, err := l.Grid()
	if err != nil {
		return nil, err
	}
	for i, block := range all.Blocks() {
		if block.Axes != nil {
			grids = append(grids, all.Only(i))
		}
	}
	if grids == nil {
		return nil, option.Invalid("Tune", "{Tune} has nothing to choose from; give {Strategies} a grid, such as olmar:window=3..30, "+
			"or give {ScoreFrom} in place of {Tune}")
	}
	for _, block := range all.Blocks() {
		spec, _ := all.At(block.First) // parsing has checked it
		if spec.UnnamedExperts() != nil && (block.Axes == nil || len(grids) > 1) {
			return nil, option.Invalid("Strategies", "%q does not name its experts, and a strategy that is being tuned cannot be one; "+
				"name them, as in hedge(eg,olmar:window=5)", block.Spec)
		}
		if err := l.checkExposure(spec); err != nil {
			return nil, err
		}
	}
	return grids, nil
}

// TunesOnEntered reports that a file of weights or a command is an expert in one of the [Lineup.Tunable] grids.
func (l *Lineup) TunesOnEntered() bool {
	grids, _ := l.Tunable() // without grids, there is no such expert
	return slices.ContainsFunc(grids, func(grid *strategies.Grid) bool {
		spec, _ := grid.At(0) // parsing has checked it
		return slices.ContainsFunc(l.entered, func(e enteredStrategy) bool { return spec.Consults(e.name) })
	})
}

// Tuned is [Lineup.Specs] with a chosen setting in the place of each of the [Lineup.Tunable] grids.
func (l *Lineup) Tuned(chosen []strategies.Spec) (specs []strategies.Spec, err error) {
	all, err := l.Grid()
	if err != nil {
		return nil, err
	}
	for _, block := range all.Blocks() {
		spec, _ := all.At(block.First) // parsing has checked it
		if block.Axes != nil {
			spec, chosen = chosen[0], chosen[1:]
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

// DescribeGrids is [Describe] for specs that may be grids. Of those it gives only the text.
func (l *Lineup) DescribeGrids() (infos []reports.StrategyInfo, err error) {
	all, err := l.Grid()
	if err != nil {
		return nil, err
	}
	for _, block := range all.Blocks() {
		info := reports.StrategyInfo{Label: block.Label, Parameters: []reports.NamedValue{{Name: "grid", Value: block.Spec}}}
		if block.Axes == nil {
			spec, _ := all.At(block.First) // parsing has checked it
			info = Describe([]strategies.Spec{spec})[0]
		}
		infos = append(infos, info)
	}
	return infos, nil
}

package backtest

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync"

	"example.com/backtest/engine"
	"example.com/backtest/internal/console"
	"example.com/backtest/internal/inputs"
	"example.com/backtest/internal/lineup"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
	"example.com/backtest/reports/comparereport"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

// checkTuning refuses a tuned comparison that cannot be carried out, before any data are read.
func (j *job) checkTuning() error {
	for _, path := range j.Data {
		if !inputs.IsOnDisk(path) {
			return option.Invalid("Tune", "{Tune} reads each data set twice, which %s does not allow; save it as a file", text.Quote(path))
		}
	}
	_, err := j.lineup.Tunable()
	return err
}

// tune chooses each grid's setting on the rows before the accounts open, and returns the specs to score.
//
// Those rows are read again by themselves, as a sweep with To would read them. No later row can then reach a choice,
// even through the calendar or the list of assets.
func (j *job) tune(ctx context.Context, turn sync.Locker) ([]strategies.Spec, *comparereport.Tuning, error) {
	turn.Lock()
	defer turn.Unlock()
	defer j.console.Timed("tuning")()
	// With a delay, the first trade is decided that many closes before the opening, so the choice must be made by then.
	m, end := j.inputs.Market, j.inputs.Rules.ScoreFrom-j.Delay
	const least = 2 // periods, for a ratio
	if end < least {
		return nil, nil, option.Invalid("Tune", "{Tune} %s leaves %s to tune on, and that takes %d; give a later date or a larger share",
			j.Tune, text.Count(max(end, 0), "period"), least)
	}
	first := *j
	first.console = console.New(io.Discard, true, false, false) // the notes on the whole data set say it all
	first.To = strconv.Itoa(m.FirstClose + end)
	if m.Times != nil {
		first.To = m.Times[end].Format(m.TimeLayout())
	}
	winners, err := first.sweepEachGrid(ctx, j.console)
	if err != nil {
		return nil, nil, fmt.Errorf("while tuning on the rows up to %s: %w", m.CloseName(end), err)
	}
	grids, err := j.lineup.Tunable()
	if err != nil {
		return nil, nil, err
	}
	tuning := &comparereport.Tuning{To: first.To, Periods: end}
	var chosen []strategies.Spec
	for i, grid := range grids {
		spec, err := grid.At(winners[i].Setting)
		if err != nil {
			return nil, nil, err
		}
		block := grid.Blocks()[0]
		spec.Label = block.Label
		chosen = append(chosen, spec)
		tuning.Choices = append(tuning.Choices, comparereport.Choice{
			Strategy: spec.Label, Setting: spec.Text, Values: block.Values(winners[i].Setting),
			Tried: grid.Len(), Arbitrary: !winners[i].IsMeasured(),
		})
	}
	specs, err := j.lineup.Tuned(chosen)
	return specs, tuning, err
}

// sweepEachGrid reads the job's files, and returns the winner of each grid. It notes the settings that failed.
func (j *job) sweepEachGrid(ctx context.Context, notes console.Console) (winners []research.Pick, err error) {
	request := j.inputsRequest()
	request.Options.IsFirstPart = true
	j.inputs, err = inputs.Load(ctx, request, j.console)
	if err != nil {
		return nil, err
	}
	if j.lineup.TunesOnEntered() { // otherwise a file of weights may well start after these rows
		err = j.loadWeights(ctx)
	} else {
		err = j.declare(ctx, nil)
	}
	if err != nil {
		return nil, err
	}
	grids, err := j.lineup.Tunable()
	if err != nil {
		return nil, err
	}
	for _, grid := range grids {
		winner, err := j.sweepGrid(ctx, grid, notes)
		if err != nil {
			return nil, err
		}
		winners = append(winners, winner)
	}
	return winners, nil
}

func (j *job) sweepGrid(ctx context.Context, grid *strategies.Grid, notes console.Console) (research.Pick, error) {
	e := research.Experiment{Market: j.inputs.Market, Rules: j.inputs.Rules, RankBy: j.RankBy, RiskFree: j.RiskFree.Rate}
	e.Rules.ScoreFrom, _ = engine.NewPreview(e.Market, e.Rules).Opening(lineup.Entries(slices.Collect(grid.Corners())))
	if e.Rules.ScoreFrom >= e.Market.Periods() {
		return research.Pick{}, option.Errorf("%s has no target to trade yet; give {Tune} a later date or a larger share",
			text.Name(grid.Blocks()[0].Label))
	}
	sweep, err := e.Sweep(grid)
	if err != nil {
		return research.Pick{}, err
	}
	if err := lineup.CheckSweepMemory(sweep.Simulator, grid, research.Whole()); err != nil {
		return research.Pick{}, err
	}
	winner, failures, err := sweep.Best(ctx)
	if err == nil && len(failures) > 0 {
		notes.Note(fmt.Sprintf("Note: while tuning on %s, %s", text.Printable(j.dataSet), research.DescribeFailures(failures, grid)))
	}
	return winner, err
}

package backtest

import (
	"fmt"
	"time"

	"example.com/backtest/engine"
	"example.com/backtest/internal/console"
	"example.com/backtest/internal/memory"
	"example.com/backtest/option"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

// planRun refuses entries that would not fit the memory, and names those that will take hours.
func (j *job) planRun(entries []engine.Entry) error {
	const hindsight = 3 // series besides the entries'
	results := 8 * float64(len(entries)+hindsight) * float64(j.sim.Periods())
	if err := memory.CheckAlone(memory.Need{Bytes: results, Scattered: true}); err != nil {
		return option.Errorf("the wealth of %d strategies %w; run fewer, or shorten the data with {From}", len(entries), err)
	}
	if j.Switches > 0 {
		entries = append([]engine.Entry{engine.BestSwitching(j.Switches)}, entries...)
	}
	return j.plan(entries, true, results)
}

func (j *job) plan(entries []engine.Entry, detail bool, results float64) error {
	for _, entry := range entries {
		if err := j.sim.CheckMemory(entry, detail, results); err != nil {
			return err
		}
	}
	for _, entry := range entries {
		j.announce(entry.Label, j.sim.Needs(entry, detail).Work(j.market.Periods()))
	}
	return nil
}

// planSweep does the same for a shard of a grid. Memory is greatest at a corner, and a sample gives the time.
func (j *job) planSweep(grid *strategies.Grid, shard research.Shard) error {
	const bytesPerSetting, sample = 250, 100
	settings := shard.Len(grid.Len())
	results := bytesPerSetting * float64(settings)
	if err := memory.CheckAlone(memory.Need{Bytes: results}); err != nil {
		return option.Errorf("a sweep of %d settings %w; use fewer values", settings, err)
	}
	for spec := range grid.Corners() {
		if err := j.sim.CheckMemory(spec.Entry(), false, results); err != nil {
			return err
		}
	}
	for _, block := range grid.Blocks() {
		tried, work := min(block.Len, sample), 0.0
		for i := range tried {
			entry, err := grid.Entry(block.First + (2*i+1)*block.Len/(2*tried))
			if err != nil {
				return err
			}
			work += j.sim.Needs(entry, false).Work(j.market.Periods())
		}
		j.announce(block.Spec, work/float64(tried)*float64(block.Len)/float64(shard.Count))
	}
	return nil
}

// announce names what will take hours, given its nanoseconds. It does so at once even where other notes are held back.
func (j *job) announce(label string, work float64) {
	hours := work / float64(time.Hour)
	if hours < 1.5 {
		return
	}
	amount := fmt.Sprintf("%.0f hours", hours)
	if hours >= 72 {
		amount = fmt.Sprintf("%.0f days", hours/24)
	}
	if j.kind == CompareJob {
		label += " on " + j.Data[0]
	}
	console.New(j.effects.stderr, j.Quiet, j.Verbose, j.LogJSON).Note(fmt.Sprintf("Note: %s will take roughly %s of processor time", label, amount))
}

package backtest

import (
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/internal/memory"
	"example.com/backtest/option"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

// planRun refuses entries that would not fit the memory.
func (j *job) planRun(entries []engine.Entry) error {
	const benchmarks = 3 // series besides the entries'
	results := 8 * float64(len(entries)+benchmarks) * float64(j.sim.Periods())
	if err := memory.CheckAlone(memory.Need{Bytes: results, Scattered: true}); err != nil {
		return option.Errorf("the wealth of %d strategies %w; run fewer, or shorten the data with {From}", len(entries), err)
	}
	if j.Switches > 0 {
		entries = append([]engine.Entry{hindsight.BestSwitching(j.Switches)}, entries...)
	}
	return j.plan(entries, true, results)
}

func (j *job) plan(entries []engine.Entry, detail bool, results float64) error {
	for _, entry := range entries {
		if err := j.sim.CheckMemory(entry, detail, results); err != nil {
			return err
		}
	}
	return nil
}

// planSweep does the same for a shard of a grid. Memory is greatest at a corner.
func (j *job) planSweep(grid *strategies.Grid, shard research.Shard) error {
	const bytesPerSetting = 250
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
	return nil
}

package lineup

import (
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/internal/memory"
	"example.com/backtest/option"
	"example.com/backtest/research"
	"example.com/backtest/strategies"
)

// CheckRunMemory refuses entries that would not fit the memory.
func CheckRunMemory(sim *engine.Simulator, entries []engine.Entry, switches int) error {
	const benchmarks = 3 // series besides the entries'
	results := 8 * float64(len(entries)+benchmarks) * float64(sim.Periods())
	if err := memory.CheckAlone(memory.Need{Bytes: results, Scattered: true}); err != nil {
		return option.Errorf("the wealth of %d strategies %w; run fewer, or shorten the data with {From}", len(entries), err)
	}
	if switches > 0 {
		entries = append([]engine.Entry{hindsight.BestSwitching(switches)}, entries...)
	}
	for _, entry := range entries {
		if err := sim.CheckMemory(entry, true, results); err != nil {
			return err
		}
	}
	return nil
}

// CheckSweepMemory refuses a shard of a grid that would not fit the memory. Only the grid's corners are checked, since
// a strategy needs the most memory when each parameter is at one end of its range.
func CheckSweepMemory(sim *engine.Simulator, grid *strategies.Grid, shard research.Shard) error {
	const bytesPerSetting = 250
	settings := shard.Len(grid.Len())
	results := bytesPerSetting * float64(settings)
	if err := memory.CheckAlone(memory.Need{Bytes: results}); err != nil {
		return option.Errorf("a sweep of %d settings %w; use fewer values", settings, err)
	}
	for spec := range grid.Corners() {
		if err := sim.CheckMemory(spec.Entry(), false, results); err != nil {
			return err
		}
	}
	return nil
}

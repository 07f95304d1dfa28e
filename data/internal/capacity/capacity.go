// Package capacity refuses input that is too large for the product or for the memory.
package capacity

import (
	"fmt"

	"example.com/backtest/internal/memory"
)

// The largest input that is accepted. Anything larger is refused.
const (
	MaxPeriods    = 10_000_000
	MaxAssets     = 50_000
	MaxValues     = 1_000_000_000 // periods times assets
	MaxFiles      = 500_000
	MaxLines      = 200_000_000 // in one file
	MaxLineBytes  = 16 << 20
	MaxInputBytes = 32 << 30 // in one file, once decompressed
	MaxHeldBytes  = 1 << 30  // of a workbook once unpacked, or of a Parquet or zip file that is piped
)

// MaxColumns leaves room for several fields of each asset.
const MaxColumns = 10 * MaxAssets

// CheckSize refuses a market with too many periods, assets or values.
func CheckSize(periods, assets int) error {
	switch {
	case assets > MaxAssets:
		return fmt.Errorf("more than the limit of %d assets", MaxAssets)
	case periods > MaxPeriods:
		return fmt.Errorf("more than the limit of %d periods", MaxPeriods)
	case periods*assets > MaxValues:
		return fmt.Errorf("%d periods of %d assets are more than the limit of %d values", periods, assets, MaxValues)
	}
	return nil
}

// CheckTable refuses a new table that is too large for CheckSize or for the memory.
func CheckTable(rows, assets int) error {
	if err := CheckSize(rows-1, assets); err != nil {
		return err
	}
	return CheckMemory(8 * rows * assets)
}

// CheckMemory refuses input if the system would not grant that many more bytes.
func CheckMemory(bytes int) error {
	if err := memory.Check(float64(bytes)); err != nil {
		return fmt.Errorf("too large for the memory available: it %w", err)
	}
	return nil
}

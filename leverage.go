package backtest

import (
	"errors"
	"fmt"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
)

func parseExposure(typed string) (float64, error) {
	size, err := parseRate(typed, 4)
	if err == nil && !(size >= 0 && size <= engine.MaxExposure) {
		err = fmt.Errorf("it must be from 0 to %d%%; give a short side as a positive size too", 100*engine.MaxExposure)
	}
	return size, err
}

func parseLong(typed string) (*float64, error) {
	size, err := parseExposure(typed)
	return &size, err
}

func formatLong(size *float64) string { return formatRate(*size) }

func parseYearlyCost(typed string) (float64, error) {
	rate, err := parseRate(typed, 0.2)
	if err == nil && !(rate >= 0 && rate <= engine.MaxExposure) {
		err = errors.New("it must be a yearly rate that is not negative, such as 50bp or 2%")
	}
	return rate, err
}

func parseBorrowFee(typed string) (BorrowFee, error) {
	if typed != "" && isFileNotRate(typed) {
		return BorrowFee{File: typed}, nil
	}
	rate, err := parseYearlyCost(typed)
	return BorrowFee{Rate: rate}, err
}

func (b BorrowFee) String() string { return RiskFree(b).String() }

func (c *Config) sides() engine.Exposure { return engine.Exposure{Long: *c.Long, Short: c.Short} }

// exposure returns that of Long and Short, or nil for a long-only job.
func (c *Config) exposure() *engine.Exposure {
	e := c.sides()
	if e == engine.LongOnly {
		return nil
	}
	return &e
}

// loadBorrowFees reads a file of them, which may cover more assets than the data.
func (j *job) loadBorrowFees() error {
	if j.BorrowFee.File == "" {
		return nil
	}
	fees := map[string]float64{}
	err := j.readByAsset(j.BorrowFee.File, data.BorrowFees, func(index int, row data.AssetValue) error {
		fee, err := parseYearlyCost(row.Text)
		if err != nil {
			return fmt.Errorf("the rate is %q; %w", row.Text, err)
		}
		if index >= 0 {
			fees[j.market.Assets[index]] = fee
		}
		return nil
	})
	var free []string
	for column, name := range j.market.Assets {
		if _, given := fees[name]; !given && !j.market.IsCash(column) {
			free = append(free, name)
		}
	}
	if err == nil && free != nil {
		j.console.Note(fmt.Sprintf("Note: %s has no rate for %s, so shorting those is free", j.BorrowFee.File, text.List(free)))
	}
	j.rules.AssetBorrowFees = fees
	return err
}

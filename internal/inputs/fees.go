package inputs

import (
	"fmt"
	"maps"

	"example.com/backtest/data"
	"example.com/backtest/internal/quantity"
	"example.com/backtest/internal/text"
)

// loadFees reads a fee for each asset. The file may cover more assets than the data. But a row for an unknown asset
// is refused if it may be a misspelling that leaves one of the market's assets without its fee.
func (in *Inputs) loadFees(path string) error {
	if path == "" {
		return nil
	}
	fees := map[string]float64{}
	unknown := map[string]string{} // the place in the file of each asset that the data lack
	err := in.readByAsset(path, data.Fees, func(index int, row data.AssetValue) error {
		fee, err := quantity.ParseFee(row.Text)
		switch {
		case err != nil:
			return fmt.Errorf("the fee is %q; %w", row.Text, err)
		case index >= 0:
			fees[in.Market.Assets[index]] = fee
		case !in.leftOut(row.Asset):
			fees[row.Asset] = fee
			unknown[row.Asset] = row.Place
		}
		return nil
	})
	if err != nil {
		return err
	}
	in.Rules.AssetFees = fees
	if name := in.Rules.UnknownFeeAsset(in.Market.Assets); name != "" {
		return fmt.Errorf("%s: the data have no asset named %q; correct or remove the row", unknown[name], name)
	}
	maps.DeleteFunc(fees, func(name string, _ float64) bool { return unknown[name] != "" })
	return nil
}

// loadBorrowFees reads a borrow fee for each asset. The file may cover more assets than the data.
func (in *Inputs) loadBorrowFees(path string) error {
	if path == "" {
		return nil
	}
	fees := map[string]float64{}
	err := in.readByAsset(path, data.BorrowFees, func(index int, row data.AssetValue) error {
		fee, err := quantity.ParseYearlyCost(row.Text)
		if err != nil {
			return fmt.Errorf("the rate is %q; %w", row.Text, err)
		}
		if index >= 0 {
			fees[in.Market.Assets[index]] = fee
		}
		return nil
	})
	if err != nil {
		return err
	}
	var free []string
	for column, name := range in.Market.Assets {
		if _, given := fees[name]; !given && !in.Market.IsCash(column) {
			free = append(free, name)
		}
	}
	if free != nil {
		in.console.Note(fmt.Sprintf("Note: %s has no rate for %s, so shorting those is free", path, text.List(free)))
	}
	in.Rules.AssetBorrowFees = fees
	return nil
}

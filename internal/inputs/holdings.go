package inputs

import (
	"fmt"

	"github.com/shopspring/decimal"

	"example.com/backtest/data"
	"example.com/backtest/internal/quantity"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// ReadHoldings returns the shares of each of the market's assets, and the names of the holdings that are left alone.
// A holding that is not in the market must be among the excluded assets.
func (in *Inputs) ReadHoldings(path string) (shares []decimal.Decimal, leftAlone []string, err error) {
	shares = make([]decimal.Decimal, len(in.Market.Assets))
	err = in.readByAsset(path, data.Shares, func(index int, row data.AssetValue) (err error) {
		switch {
		case index < 0 && text.IndexFold(in.requested.Exclude, row.Asset) >= 0:
			leftAlone = append(leftAlone, row.Asset)
		case index < 0 && in.isNeverMember(row.Asset):
			return option.Errorf("%q is never a member, so it gets no orders; sell it yourself, "+
				"or leave that holding alone with {Exclude}", row.Asset)
		case index < 0:
			return option.Errorf("the data have no asset named %q; correct the row, "+
				"leave that holding alone with {Exclude}, or give cash with {Capital}", row.Asset)
		default:
			shares[index], err = quantity.ParseSignedAmount(row.Text)
			if err != nil {
				return fmt.Errorf("the holding is %q; %w", row.Text, err)
			}
			if shares[index].IsNegative() && !in.Rules.HasLeverage() {
				return option.Errorf("the holding is %q; a short position needs {Short}", row.Text)
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	for _, name := range in.requested.Exclude {
		if !in.Reading.Saw(name) && text.IndexFold(leftAlone, name) < 0 {
			return nil, nil, option.Invalid("Exclude", "{Exclude}: neither the data nor the holdings have an asset named %q", name)
		}
	}
	return shares, leftAlone, nil
}

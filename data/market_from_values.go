package data

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/backtest/data/internal/capacity"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/table"
	"example.com/backtest/internal/text"
)

// Values is a table of prices or returns in memory.
type Values struct {
	// Assets names the columns.
	Assets []string
	// Times dates the rows, oldest first, or is nil.
	Times []time.Time
	// Cells holds the rows one after another. NaN is a missing value.
	Cells []float64
	// Kind says what the cells are.
	Kind Kind
}

// NewMarket turns values into a market, and leaves them as they are. An asset counts as delisted at
// its delistAfter-th close without a price. With 0, every gap that ends is a halt, and an asset that
// never has a price again is delisted at its tenth close without one, or at the first that is more than
// 20 days after its last price.
func NewMarket(v Values, delistAfter int) (*Market, error) {
	if err := v.check(); err != nil {
		return nil, err
	}
	v.Assets = slices.Clone(v.Assets)
	v.Times = slices.Clone(v.Times)
	v.Cells = slices.Clone(v.Cells)
	if v.Kind == Auto {
		kind, err := table.InferKind(table.Grid{Assets: v.Assets, Cells: v.Cells})
		if err != nil {
			return nil, err
		}
		v.Kind = kind
	}
	return newBuilder(v, delistAfter).build()
}

func (v *Values) check() error {
	switch {
	case len(v.Assets) == 0:
		return errors.New("the values name no assets")
	case v.Kind < Auto || v.Kind > LogReturns:
		return fmt.Errorf("%d is not a kind", int(v.Kind))
	case len(v.Cells)%len(v.Assets) != 0:
		return fmt.Errorf("%d cells do not make whole rows of %d assets", len(v.Cells), len(v.Assets))
	case v.Times != nil && len(v.Times) != len(v.Cells)/len(v.Assets):
		return fmt.Errorf("%d times for %d rows", len(v.Times), len(v.Cells)/len(v.Assets))
	}
	if second := lists.FirstRepeat(v.Assets); second > 0 {
		return fmt.Errorf("asset %s is named twice", text.Quote(v.Assets[second]))
	}
	for i := 1; i < len(v.Times); i++ {
		if !v.Times[i].After(v.Times[i-1]) {
			return fmt.Errorf("row %d is not dated later than the row before it", i+1)
		}
	}
	return capacity.CheckSize(len(v.Cells)/len(v.Assets)-1, len(v.Assets))
}

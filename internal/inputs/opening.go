package inputs

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/backtest/internal/quantity"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
)

// fraction matches a share without a unit, which no date or number of a period resembles.
var fraction = regexp.MustCompile(`^0?\.\d+$`)

// Opening returns the close at which scoring starts. The option field holds the first date or period to score, or the
// share of the periods that come before it, which is rounded down to whole periods.
func (in *Inputs) Opening(field, typed string) (int, error) {
	typed = strings.TrimSpace(typed)
	if !strings.HasSuffix(typed, "%") && !fraction.MatchString(typed) {
		at, err := in.Market.CloseAt(typed, in.requested.DateOrder)
		if err != nil {
			return 0, fmt.Errorf("%w; or give a share, such as 30%%", option.Renamed(err, "ScoreFrom", field))
		}
		return at, nil
	}
	share, err := quantity.ParseShare(typed)
	if err != nil || share == 1 {
		return 0, option.Invalid(field, "{"+field+"} is %s; a share must be at least 0 and under 100%%", text.Quote(typed))
	}
	periods := decimal.NewFromInt(int64(in.Market.Periods()))
	return int(decimal.NewFromFloat(share).Mul(periods).IntPart()), nil // in decimals, so that 29% of 100 is 29
}

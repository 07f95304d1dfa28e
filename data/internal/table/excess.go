package table

import (
	"slices"
	"strings"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
)

var factorNames = []string{"smb", "hml", "rmw", "cma", "umd", "wml", "mom", "st_rev", "lt_rev", "bab", "qmj"}

func namesExcess(name string) bool {
	before, lessRate := strings.CutSuffix(name, "rf")
	return lessRate && (before == "mkt" || strings.TrimRight(before, "-_. ") != before) || strings.Contains(name, "excess") ||
		slices.Contains([]string{"exret", "ex_ret", "ret_exc"}, name)
}

// ExcessReturns returns the assets and value columns whose names say that they are differences of
// returns. A factor's name counts only beside another, since some are tickers too.
func ExcessReturns(tables []*Table, kind layout.Kind) []string {
	if kind < layout.Returns {
		return nil
	}
	var names lists.Interner[string]
	factors := 0
	for _, t := range tables {
		for _, name := range append([]string{t.Column}, t.Assets...) {
			if isFactor := slices.Contains(factorNames, layout.Fold(name)); isFactor || namesExcess(layout.Fold(name)) {
				names.Number(name)
				if isFactor {
					factors++
				}
			}
		}
	}
	if factors == len(names.Keys) && factors < 2 && !slices.ContainsFunc(tables, func(t *Table) bool { return t.Vendor == layout.French }) {
		return nil
	}
	return names.Keys
}

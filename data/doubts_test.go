package data

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/backtest/option"
)

// A day holds what the columns of a wide table are made of.
type day struct {
	time.Time
	price, other, move, volume float64
}

// wideTable gives each asset a price and one more column, whose heading and cell are made from its name and day.
func wideTable(seed uint64, assets []string, heading string, cell func(day) float64) string {
	random, text := rand.New(rand.NewPCG(seed, 0)), "date"
	days := make([]day, len(assets))
	for i, name := range assets {
		text, days[i] = text+","+name+","+strings.ReplaceAll(heading, "*", name), day{price: 130, other: 45}
	}
	for t := range 40 {
		date := time.Date(2020, 1, 6+t/5*7+t%5, 0, 0, 0, 0, time.UTC)
		text += "\n" + date.Format(time.DateOnly)
		for i, d := range days {
			move := 0.015 * random.NormFloat64()
			days[i] = day{date, d.price * (1 + move), d.other * (1 + 0.015*random.NormFloat64()), move, math.Round(1e6 * math.Exp(random.NormFloat64()/2))}
			text += fmt.Sprintf(",%.2f,%v", days[i].price, cell(days[i]))
		}
	}
	return text + "\n"
}

func TestColumnsUnlikeAssetsStopUntilTheAdviceIsFollowed(t *testing.T) {
	advice := regexp.MustCompile(`--exclude "([^"]*)"`)
	for _, c := range []struct {
		assets  []string
		heading string
		cell    func(day) float64
	}{
		{[]string{"Fiyat"}, "Hacim", func(d day) float64 { return d.volume }},
		{[]string{"A"}, "dow", func(d day) float64 { return float64(d.Weekday()) }},
		{[]string{"A"}, "growth", func(d day) float64 { return d.move }},
		{[]string{"A", "B"}, "*_ret", func(d day) float64 { return d.move }},
		{[]string{"A", "B"}, "* - TOT RETURN IND", func(d day) float64 { return 9.7 * d.price }},
		{[]string{"BASF Aktie"}, "BASF Dividendenrendite", func(d day) float64 { return 400 / d.price }},
		{[]string{"茅台", "平安"}, "*股息率", func(d day) float64 { return 400 / d.price }},
		{[]string{"A", "B"}, "KGV *", func(d day) float64 { return 1e3 / d.price }},
		{[]string{"A", "B"}, "*_RSI", func(d day) float64 { return 50 + 900*d.move }},
	} {
		for seed := range uint64(20) {
			text := wideTable(seed, c.assets, c.heading, c.cell)
			_, _, err := loadText(text, Options{})
			if err == nil {
				t.Fatalf("%s was taken for an asset", c.heading)
			}
			excluded := advice.FindStringSubmatch(option.WithFlags(err))
			if excluded == nil {
				t.Fatalf("%s: %v", c.heading, err)
			}
			if m := mustLoad(t, text, Options{Exclude: strings.Split(excluded[1], ",")}); !slices.Equal(m.Assets, c.assets) {
				t.Errorf("%s: %v", c.heading, m.Assets)
			}
		}
	}
}

func TestPricesAreNotReadAsReturns(t *testing.T) {
	text := wideTable(1, []string{"A"}, "growth", func(d day) float64 { return d.move })
	for _, kind := range []Kind{Returns, Percent, LogReturns} {
		_, _, err := loadText(text, Options{Kind: kind})
		wantError(t, err, `--exclude "A"`)
		mustLoad(t, text, Options{Kind: kind, Exclude: []string{"A"}})
	}
}

func TestAssetsNamedAfterOthersAreAssets(t *testing.T) {
	refused := 0
	for seed := range uint64(100) {
		mustLoad(t, wideTable(seed, []string{"US", "Europe"}, "* Small", func(d day) float64 { return d.other * 130 / 45 }), Options{})
		if _, _, err := loadText(wideTable(seed, []string{"Gold", "Silver"}, "* Miners", func(d day) float64 { return d.other }), Options{}); err != nil {
			refused++
		}
	}
	if refused > 10 { // at another level, only how they move tells them from figures
		t.Errorf("%d of 100 tables were refused", refused)
	}
	mustLoad(t, wideTable(1, []string{"SPY"}, "IVV", func(d day) float64 { return d.price }), Options{})
}

func TestOtherTablesThatAreNoMarkets(t *testing.T) {
	for _, text := range []string{
		wideTable(1, []string{"PX_BID"}, "PX_ASK", func(d day) float64 { return d.price + 0.05 }),
		rows("Year,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec|2019" + strings.Repeat(",10", 12) + "|2020" + strings.Repeat(",11", 12)),
	} {
		_, _, err := loadText(text, Options{})
		wantError(t, err, "--column all")
		mustLoad(t, text, Options{Column: "all"})
	}
}

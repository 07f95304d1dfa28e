package layout

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strings"

	"example.com/backtest/data/internal/cells"
)

// Volumes says whether a file is read for the money traded, in place of its prices or returns.
type Volumes int

// The ways to read volumes.
const (
	NoVolumes     Volumes = iota
	VolumesBeside         // the fields beside the prices give them
	VolumesGiven          // the values are the money, unless they are prices
)

// A Turnover says how to get the money traded from a column of volumes.
type Turnover struct {
	// Price is the unadjusted price, or nil if the volumes are money. Lot is how many shares it is for, or nil.
	Price, Lot *Column
	// Yahoo gives money for a pair such as BTC-USD. Exchanges give coins under the same name.
	IsYahoo bool
	// CRSP's legacy files count hundreds of shares if they are monthly.
	IsCRSP bool
}

var cryptoPair = regexp.MustCompile(`(?i)[-_](USD|EUR|GBP|JPY|CAD|AUD|INR|KRW|CNY|BTC|ETH)$`)

// IsPair reports the name of a coin in a currency.
func IsPair(asset string) bool { return cryptoPair.MatchString(asset) }

// useVolumes puts each asset's volumes in the place of its values, and drops the assets without any.
func (l *Layout) useVolumes() {
	if l.Options.Volumes == VolumesGiven && !slices.ContainsFunc(l.Series, func(s series) bool {
		return l.Name != Wide && s.Value.Field.Role == ValueField && s.Value.Field.Rank < vagueRank
	}) {
		l.IsCRSP = false
		return
	}
	all := make([]*Column, len(l.Columns))
	for i := range l.Columns {
		if all[i] = &l.Columns[i]; all[i].Role == ValueRole {
			all[i].Role = SkipRole
		}
	}
	var kept []series
	for _, s := range l.Series {
		if l.Name == Wide {
			break
		} else if l.Name != Grouped {
			s.Fields = all
		}
		if volume, how := l.turnover(s.Fields); volume != nil {
			volume.IsVolume = true
			how.Price, how.Lot = l.Take(how.Price), l.Take(how.Lot)
			kept = append(kept, series{Asset: s.Asset, Value: l.Take(volume), Turnover: how})
		}
	}
	l.Series, l.IsCRSP, l.Kind = kept, false, Prices
	l.Delisting, l.Splits, l.Dividends, l.Unit, l.Currency = nil, nil, nil, nil, nil
}

// turnover finds the volumes among one asset's fields. It finds none where their unit is in doubt.
func (l *Layout) turnover(fields []*Column) (*Column, Turnover) {
	named := func(names ...string) *Column {
		for _, c := range fields {
			// A unit in brackets, such as (000), is part of the name.
			name := strings.TrimLeft(c.Name, "0123456789")
			if !strings.ContainsAny(name, "0123456789%") && slices.Contains(names, Letters(strings.ReplaceAll(name, "(", ""))) {
				return c
			}
		}
		return nil
	}
	hasBars, hasCap := named("open", "high", "low") != nil, named("marketcap") != nil
	if money := named("dlyprcvol", "mthprcvol", "dollarvolume", "quotevolume", "quoteassetvolume", "volumequote", "volumeusd",
		"volumeusdt", "volumecurrency", "volumeto", "valuetraded", "tradedvalue", "tottrdval", "成交额"); money != nil {
		return money, Turnover{}
	}
	if total := named("totalvolume", "totalvolumes"); total != nil && named("marketcap", "marketcaps") != nil { // CoinGecko
		return total, Turnover{}
	}
	how := Turnover{Lot: named("qunit"), IsYahoo: l.Name == Grouped || named("adjclose", "stocksplits") != nil}
	for _, c := range fields {
		if f := c.Field; f.Role == ValueField && f.Rank > AdjustedRank && f.Rank <= CrspPriceRank && (how.Price == nil || f.Rank < how.Price.Field.Rank) {
			how.Price = c
		}
	}
	shares := named("volume", "pxvolume", "dlyvol", "mthvol", "cshtrd", "cshtrm", "wolumen", "volumen", "出来高", "거래량")
	if shares == nil && (l.hasCRSPNames() || hasBars) { // elsewhere it may be a volatility
		shares = named("vol")
	}
	switch {
	case shares == nil && hasBars: // elsewhere it may be a ratio
		return named("turnover"), Turnover{}
	case shares == nil || how.Price == nil:
	case named("tscode", "tickvol", "tickvolume") != nil: // Tushare and MetaTrader count lots
	case hasCap && hasBars && !how.IsYahoo: // CoinMarketCap's is money, and a stock's is not
	default:
		how.IsCRSP = l.hasCRSPNames() && Letters(shares.Name) == "vol"
		return shares, how
	}
	return nil, Turnover{}
}

// ShortVolume reads a volume such as 1.2M.
func ShortVolume(text []byte, numbers *cells.NumberParser) (value float64, ok bool) {
	if len(text) < 2 {
		return 0, false
	}
	thousands := 1 + bytes.IndexByte([]byte("KMBT"), text[len(text)-1]&^('a'-'A'))
	n, err := numbers.Parse(cells.Trim(text[:len(text)-1]))
	return n.Value * math.Pow(1000, float64(thousands)), thousands > 0 && err == nil
}

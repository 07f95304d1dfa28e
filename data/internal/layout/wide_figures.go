package layout

import (
	"maps"
	"slices"
	"strings"
)

// A figure is a heading such as "AAA Dividend Yield", taken apart into whose it is and what it measures.
type figure struct {
	subject, measure string
	certainty
}

// A certainty says how surely a heading names a figure about an asset, and not an asset. It may depend on whether
// another column is headed by the subject alone, as "AAA" beside "AAA Dividend Yield".
type certainty int

const (
	notFigure    certainty = iota
	namesFunds             // in doubt if the subject has a column; "US Dividend" may be a fund
	needsSubject           // a figure if the subject has a column
	likelyFigure           // a figure if the subject has a column, and otherwise in doubt
	sureFigure
)

var measures = map[certainty]string{
	namesFunds:   "dividend|div|pe|beta|vol|volatility|return|returns|ret|change|tot return ind|rsi|sma|ema|ma|signal",
	needsSubject: "dividends|p e|pb|p b|dy|mv|kgv|earnings|turnover|shares|market value",
	likelyFigure: "yield|yld|dividend yield|div yield|dvd yld|earnings yield|ratio|pe ratio|p e ratio|eps|rendite|dividendenrendite",
	sureFigure:   "volume|volumen|open interest|shares outstanding|market cap|marketcap|mkt cap|mktcap|decimals|unit mult",
}

// figureOf finds the longest measure that ends or starts a heading. High Yield and Low Volume are portfolios,
// and a ticker is no phrase.
func figureOf(name string) (f figure) {
	name, _, _ = strings.Cut(name, "(")
	all := words(name)
	if len(all) < 2 && (len(name) < 6 || strings.ContainsAny(name, "0123456789")) || HasWord(name, "high", "low", "min", "mid") {
		return f
	}
	phrase := " " + strings.Join(all, " ") + " "
	for how, list := range measures {
		for measure := range strings.SplitSeq(list, "|") {
			subject, found := strings.CutSuffix(phrase, " "+measure+" ")
			own := how
			if !found {
				subject, found = strings.CutPrefix(phrase, " "+measure+" ")
				own = min(how, likelyFigure)
			}
			if found && (len(measure) > len(f.measure) || len(measure) == len(f.measure) && own > f.certainty) {
				f = figure{strings.TrimSpace(subject), measure, own}
			}
		}
	}
	return f
}

// namesNoPrice reports a heading such as "Gold Volume".
func namesNoPrice(name string) bool { return figureOf(name).certainty == sureFigure }

// leaveOutFigures finds the columns of a wide table that say something about an asset, and are not its price.
// It returns them by the column of that asset, and the headings of those that are in doubt.
func (l *Layout) leaveOutFigures(columns []*Column) (owned map[*Column][]*Column, doubtful []string) {
	figures := make([]figure, len(columns))
	for i, c := range columns {
		if !c.IsText() && !l.Wanted.Lists(c.Name) {
			figures[i] = figureOf(c.Name)
		}
	}
	if !slices.ContainsFunc(figures, func(f figure) bool { return f.certainty != notFigure }) {
		return nil, nil
	}
	subjects, firstWords := map[string]*Column{}, map[string]*Column{}
	for i, c := range columns {
		name, _, _ := strings.Cut(c.Name, "(")
		if all := words(name); figures[i].certainty == notFigure && len(all) > 0 && !c.IsText() {
			subjects[strings.Join(all, " ")], firstWords[all[0]] = c, c
		}
	}
	if len(subjects) == 1 { // a bare Volume or Dividend is that asset's
		subjects[""] = slices.Collect(maps.Values(subjects))[0]
	}
	owned = map[*Column][]*Column{}
	for i, c := range columns {
		f := figures[i]
		owner := subjects[f.subject]
		isDividend := FieldOf(f.measure) == DividendField && (f.subject == "" || l.Options.Dividends != AutoDividends)
		switch {
		case f.certainty == sureFigure, owner != nil && (f.certainty >= needsSubject || isDividend),
			f.certainty == likelyFigure && firstWords[f.subject] != nil:
			c.leftOut, c.Field = isFigure, FieldOf(f.measure)
			owned[owner] = append(owned[owner], c)
		case !l.Wanted.Admits(c.Name):
		case f.certainty == namesFunds && owner != nil,
			(f.certainty == likelyFigure || isDividend && f.subject == "") && len(subjects) > 0 && l.Options.Kind < Returns:
			doubtful = append(doubtful, c.Name)
		}
	}
	return owned, doubtful
}

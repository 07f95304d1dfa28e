package layout

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.com/backtest/internal/text"
)

// namesNoPrice reports a name such as "Gold Volume", but not the portfolio "High Volume".
func namesNoPrice(name string) bool {
	name = Letters(name)
	return slices.ContainsFunc([]string{"volume", "openinterest", "sharesoutstanding", "marketcap", "mktcap", "decimals", "unitmult"}, func(end string) bool {
		start, found := strings.CutSuffix(name, end)
		return found && !slices.Contains([]string{"high", "mid", "low", "large", "small"}, start)
	})
}

// A figure is a name such as "AAA Dividend Yield", taken apart.
type figure struct {
	subject, measure string
	// certain is false where the measure could as well be part of an asset's name, as in "US Dividend".
	certain bool
}

// These match a subject and a measure, in either order.
var (
	figureName  = regexp.MustCompile(`^(?:(.*?) )??(?:((?:(?:dividend|div|dvd|earnings|p ?[eb]|payout) )?(?:yield|yld|ratio)|eps)|(p ?[eb]|dy|mv|div|dividends?|earnings|turnover|beta|vol|shares|market value))$`)
	figureFirst = regexp.MustCompile(`^(volume|market cap|open interest|(?:dividend|div|earnings) yield|eps) (.+)$`)
)

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// terms returns a name in lower case, with one space between its words and numbers.
func terms(name string) string {
	name, _, _ = strings.Cut(Fold(wordStart.ReplaceAllString(name, "$1 $2")), "(")
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) }), " ")
}

// figureOf takes a name apart. High Yield and Low Beta are portfolios, and a ticker is no phrase.
func figureOf(name string) (f figure, ok bool) {
	if len(name) < 4 || !strings.ContainsAny(name, " _./-") && name == strings.ToUpper(name) || HasWord(name, "high", "low", "min", "mid") {
		return f, false
	}
	name = terms(name)
	if parts := figureName.FindStringSubmatch(name); parts != nil {
		return figure{parts[1], parts[2] + parts[3], parts[2] != "" || name == "earnings" || name == "dividends"}, true
	}
	if parts := figureFirst.FindStringSubmatch(name); parts != nil {
		return figure{parts[2], parts[1], true}, true
	}
	return f, false
}

// leaveOutFigures finds the columns of a wide table that say something about an asset, and are not its
// price. It takes a name that only a figure has, or one that adds a measure to another column's subject.
func (l *Layout) leaveOutFigures(columns []*Column) error {
	figures, measures, subjects := map[*Column]figure{}, map[string]int{}, map[string]bool{}
	var others []*Column
	for _, c := range columns {
		switch f, ok := figureOf(c.Name); {
		case c.IsText() || l.Wanted.included[Fold(c.Name)]:
		case namesNoPrice(c.Name):
			c.leftOut = isFigure
		case ok:
			figures[c] = f
			measures[f.measure]++
		default:
			others = append(others, c)
		}
	}
	if len(figures) == 0 || len(others) == 0 {
		return nil
	}
	for _, c := range others {
		for name := terms(c.Name); name != ""; name = name[:max(strings.LastIndexByte(name, ' '), 0)] {
			subjects[name] = true
		}
	}
	for _, c := range columns {
		switch f := figures[c]; {
		case subjects[f.subject] && (f.certain || measures[f.measure] > 1):
			c.leftOut = isFigure
		case f.certain && l.Wanted.Admits(c.Name):
			return Doubtf("Column", "%s may be no price; give {Exclude} %[1]s, or {Column} all if each column is an asset", text.Quote(c.Name))
		}
	}
	return nil
}

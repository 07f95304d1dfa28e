package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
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
	// isStyle marks a measure that also names funds, as in US Dividend beside US Growth.
	isStyle bool
}

// The words that end the name of a figure, that may come before a certain one, and that may start it.
var (
	certainMeasures = []string{"yield", "yld", "ratio", "eps"}
	qualifiers      = []string{"dividend", "div", "dvd", "earnings", "pe", "p e", "pb", "p b", "payout"}
	otherMeasures   = []string{"pe", "p e", "pb", "p b", "dy", "mv", "div", "dividend", "dividends", "earnings", "turnover", "beta", "vol", "volatility", "return", "shares", "market value"}
	styles          = []string{"dividend", "div", "beta", "vol", "volatility", "return"}
	leadingMeasures = []string{"volume", "market cap", "open interest", "dividend yield", "div yield", "earnings yield", "eps", "yield", "pe"}
)

// terms returns a name in lower case, with one space between its words, and nothing from a bracket on.
func terms(name string) string {
	name, _, _ = strings.Cut(name, "(")
	spaced, previous := make([]byte, 0, len(name)+4), ' '
	for _, r := range name {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			if len(spaced) > 0 && (previous == ' ' || unicode.IsLower(previous) && unicode.IsUpper(r)) {
				spaced = append(spaced, ' ')
			}
			spaced, previous = utf8.AppendRune(spaced, unicode.ToLower(r)), r
		} else {
			previous = ' '
		}
	}
	return string(spaced)
}

// cutEnding takes the first of the endings that fits off some terms.
func cutEnding(name string, endings []string) (rest, ending string) {
	for _, ending := range endings {
		if rest, found := strings.CutSuffix(name, ending); found && (rest == "" || rest[len(rest)-1] == ' ') {
			return strings.TrimSpace(rest), ending
		}
	}
	return name, ""
}

// figureOf takes a name apart. High Yield and Low Beta are portfolios, and a ticker is no phrase.
func figureOf(name string) (f figure, ok bool) {
	if len(name) < 4 || !strings.ContainsAny(name, " _./-") && name == strings.ToUpper(name) {
		return f, false
	}
	name = terms(name)
	if rest, measure := cutEnding(name, certainMeasures); measure != "" {
		subject, _ := cutEnding(rest, qualifiers)
		f = figure{subject, measure, true, false}
	} else if subject, measure := cutEnding(name, otherMeasures); measure != "" {
		f = figure{subject, measure, name == "earnings" || name == "dividends", slices.Contains(styles, measure)}
	} else if i := slices.IndexFunc(leadingMeasures, func(m string) bool { return strings.HasPrefix(name, m) && strings.HasPrefix(name[len(m):], " ") }); i >= 0 {
		isStyle := slices.Contains([]string{"yield", "pe"}, leadingMeasures[i])
		f = figure{name[len(leadingMeasures[i])+1:], leadingMeasures[i], !isStyle, isStyle}
	}
	return f, f.measure != "" && !HasWord(name, "high", "low", "min", "mid")
}

// leaveOutFigures finds the columns of a wide table that say something about an asset, and are not its
// price. It takes a name that only a figure has, or one that adds a measure to another column's subject.
func (l *Layout) leaveOutFigures(columns []*Column) error {
	figures := map[*Column]figure{}
	var others []*Column
	for _, c := range columns {
		switch f, ok := figureOf(c.Name); {
		case c.IsText() || l.Wanted.included[Fold(c.Name)]:
		case namesNoPrice(c.Name):
			c.leftOut = isFigure
		case ok:
			figures[c] = f
		default:
			others = append(others, c)
		}
	}
	if len(figures) == 0 || len(others) == 0 {
		return nil
	}
	names, subjects, uses := map[string]bool{}, map[string]bool{}, map[string]int{}
	for _, c := range others {
		names[terms(c.Name)] = true
		for name := terms(c.Name); name != ""; name = name[:max(strings.LastIndexByte(name, ' '), 0)] {
			subjects[name] = true
		}
	}
	for _, f := range figures {
		if subjects[f.subject] {
			uses[f.measure]++
		}
	}
	var doubtful []string
	for _, c := range columns {
		f := figures[c]
		fits := subjects[f.subject] && (f.certain || uses[f.measure] > 1)
		switch named := f.subject != "" && names[f.subject]; {
		case fits && (named || !f.isStyle), named && !f.isStyle:
			c.leftOut = isFigure
		case (fits || f.certain) && l.Wanted.Admits(c.Name) && !l.movementOf(c).changesSignOften():
			doubtful = append(doubtful, c.Name)
		}
	}
	if doubtful != nil {
		return mayBeNoAssets(doubtful, "may be no price")
	}
	return nil
}

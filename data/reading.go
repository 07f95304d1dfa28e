package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/data/internal/layout"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/data/internal/sidelist"
	"example.com/backtest/data/internal/source"
	"example.com/backtest/data/internal/table"
	"example.com/backtest/internal/text"
)

// A Reading says how [Load] understood its input.
type Reading struct {
	// Inputs lists every file that was read.
	Inputs []Input
	// Layout is the shape of the table, and Column the field that held the values, if there was a choice.
	Layout, Column string
	Kind           Kind
	// Notes point out what may surprise: gaps, listings, likely splits, and what was left out.
	Notes []string
	// Source names the inputs and Extent sums up the market, both for people.
	Source, Extent string
	// Traded says how the money traded was found, and how large it is. It is empty without any.
	Traded string
	// Inferred reports that Kind was worked out, and not given.
	Inferred bool

	setAside               func() (*Market, error)
	ofVolumes, listsAssets bool
	names                  map[string]bool // in lower case
	empty                  []string
}

// Saw reports a name that the input has, even if [Options.Assets] or [Options.Exclude] left it out.
// It is false where neither was given.
func (r *Reading) Saw(name string) bool { return r.names[layout.Fold(sidelist.Unguarded(name))] }

// HadNoValues reports an asset that was dropped for having no values, as one that lists after [Options.To] is.
func (r *Reading) HadNoValues(name string) bool {
	return text.IndexFold(r.empty, sidelist.Unguarded(name)) >= 0
}

// LeavesOut reports that a name which the market lacks is one that [Options.Exclude] lists, or [Options.Assets] does not.
func (r *Reading) LeavesOut(name string) bool { return r.listsAssets || r.Saw(name) }

// An Input is a file that was read: its Name, which is a path or "-", and its SHA256.
type Input = source.Input

// Lines sums up the reading in a few lines that are safe to print on a terminal.
func (r *Reading) Lines() []string {
	first := fmt.Sprintf("Read %s as %s", r.Source, r.Kind)
	if r.ofVolumes {
		first = "Read " + r.Source + " as money traded"
	} else if r.Inferred {
		first += " (inferred)"
	}
	first += ": " + r.Layout
	if r.Column != "" {
		first += ", column " + text.Short(r.Column, 120)
	}
	lines := []string{first, r.Extent}
	for _, note := range r.Notes {
		lines = append(lines, "Note: "+note)
	}
	return lines
}

func (r *Reading) note(text string) { r.Notes = append(r.Notes, text) }

func describePaths(paths []string) string {
	shown := make([]string, len(paths))
	for i, typed := range paths {
		path, _ := SplitPath(typed)
		shown[i] = source.Show(path)
	}
	if len(paths) > 3 {
		return fmt.Sprintf("%s and %d more", shown[0], len(paths)-1)
	}
	return strings.Join(shown, ", ")
}

func (r *Reading) describe(m *Market, b *builder, tables []*table.Table, isYearGiven bool) {
	var layouts, columns lists.Interner[string]
	var fileNotes []string
	files := 0
	for _, t := range tables {
		files += len(t.Inputs)
		layouts.Number(t.Layout)
		if t.Column != "" {
			columns.Number(t.Column)
		}
		for _, note := range t.Notes {
			if len(tables) > 1 {
				note = source.Show(t.Path) + ": " + note
			}
			fileNotes = append(fileNotes, note)
		}
	}
	r.Layout, r.Column = strings.Join(layouts.Keys, " or "), strings.Join(columns.Keys, " or ")
	if files > 1 {
		r.Layout = fmt.Sprintf("%d files joined on dates, each a %s", files, r.Layout)
	}
	const mostFileNotes = 4
	r.Notes = append(r.Notes, fileNotes[:min(len(fileNotes), mostFileNotes)]...)
	if more := len(fileNotes) - mostFileNotes; more > 0 {
		r.note(text.PlainCount(more, "more note") + " like these")
	}
	if excess := table.ExcessReturns(tables, r.Kind); len(excess) > 0 {
		r.note("named as excess or long-short returns, whose wealth leaves out the risk-free rate: " + text.List(excess))
	}
	r.empty = b.empty
	if len(b.empty) > 0 {
		r.note("dropped for having no values: " + text.List(b.empty))
	}
	if b.skipped > 0 {
		r.note("skipped " + text.PlainCount(b.skipped, "row") + " in which no asset has a value")
	}
	if m.Times == nil && !isYearGiven {
		r.note("the data have no dates, so 252 periods a year are assumed; --periods-per-year gives another number")
	}
	n := narrator{Market: m, layout: m.TimeLayout(), reading: r}
	r.Extent = n.extent() + n.absences()
	n.moves("a total loss that later values cannot undo", b.revived, func(move) string { return "falls to zero" })
	if slices.ContainsFunc(tables, func(t *table.Table) bool { return !t.Adjusted }) {
		n.moves("prices may not be adjusted for splits", slices.DeleteFunc(b.jumps, m.isOrdinary), func(j move) string {
			return "moves like a " + SplitRatio(j.relative) + " split"
		})
	}
}

// A narrator puts events of a market into notes.
type narrator struct {
	*Market
	layout  string
	reading *Reading
}

func (n narrator) when(at int) string {
	if n.Times == nil || n.Times[at].IsZero() {
		return "period " + strconv.Itoa(n.FirstClose+at)
	}
	return n.Times[at].Format(n.layout)
}

func (n narrator) extent() string {
	text := text.PlainCount(len(n.Assets), "asset") + " (" + text.List(n.Assets) + "), " + text.PlainCount(n.Periods(), "period")
	if times := n.knownTimes(); times != nil {
		text += " from " + times[0].Format(n.layout) + " to " + n.when(n.Periods())
	} else if n.filePeriods > 0 {
		text += " from " + n.when(1) + " to " + n.when(n.Periods())
	}
	return text + ", " + strconv.FormatFloat(n.PeriodsPerYear, 'g', 7, 64) + " a year"
}

// absences notes examples of each sort, and returns their counts in words.
func (n narrator) absences() string {
	var listings, gaps, endings []Absence
	for _, a := range n.Absences {
		switch {
		case a.From == 0:
			listings = append(listings, a)
		case a.Until > n.Periods():
			endings = append(endings, a)
		default:
			gaps = append(gaps, a)
		}
	}
	slices.SortStableFunc(gaps, func(a, b Absence) int { return (b.Until - b.From) - (a.Until - a.From) })
	n.examples("listed late", len(listings), func(i int) (int, string) {
		if listings[i].Until > n.Periods() {
			return listings[i].Asset, "too briefly to trade"
		}
		return listings[i].Asset, "at " + n.when(listings[i].Until)
	})
	n.examples("gaps, in which a holding keeps its last price", len(gaps), func(i int) (int, string) {
		a := gaps[i]
		text := "for " + text.PlainCount(a.Until-a.From, "close") + " from " + n.when(a.From)
		if a.Gone < a.Until {
			text += " (delisted)"
		}
		return a.Asset, text
	})
	n.examples("prices end early", len(endings), func(i int) (int, string) {
		a := endings[i]
		if a.Gone <= n.Periods() && n.Relative(a.Gone, a.Asset) == 0 {
			return a.Asset, "in a total loss at " + n.when(a.Gone)
		}
		if a.Gone == a.From && n.Relative(a.Gone, a.Asset) != 1 {
			return a.Asset, "with a delisting return at " + n.when(a.Gone)
		}
		return a.Asset, "after " + n.when(a.From-1)
	})
	if len(n.Absences) == 0 {
		return "; no gaps"
	}
	counts := []string{
		text.PlainCount(len(gaps), "gap"), text.PlainCount(len(listings), "late listing"), text.PlainCount(len(endings), "early end"),
	}
	return "; " + strings.Join(slices.DeleteFunc(counts, func(count string) bool { return count[0] == '0' }), ", ")
}

func (n narrator) moves(topic string, moves []move, what func(move) string) {
	n.examples(topic, len(moves), func(i int) (int, string) {
		return moves[i].asset, what(moves[i]) + " at " + n.when(moves[i].close)
	})
}

// examples notes the first few of count events.
func (n narrator) examples(topic string, count int, event func(i int) (asset int, what string)) {
	const most = 3
	var shown []string
	for i := range min(count, most) {
		asset, what := event(i)
		shown = append(shown, text.Name(n.Assets[asset])+" "+what)
	}
	if count > most {
		shown = append(shown, "and others")
	}
	if count > 0 {
		n.reading.note(topic + ": " + strings.Join(shown, ", "))
	}
}

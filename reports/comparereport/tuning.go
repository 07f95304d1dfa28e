package comparereport

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/reports/internal/wording"
	"example.com/backtest/reports/page"
	"example.com/backtest/reports/table"
)

// A Tuning is the settings that were chosen on the first part of a data set.
type Tuning struct {
	// To is the date or the number of the last period of that part, and Periods its length.
	To      string   `json:"to"`
	Periods int      `json:"periods"`
	Choices []Choice `json:"choices"`
}

// A Choice is the winner of one grid.
type Choice struct {
	// Strategy is the grid's label, and Setting the winner's spec.
	Strategy string `json:"strategy"`
	Setting  string `json:"setting"`
	// Values holds its tuned parameters, as key=value.
	Values []string `json:"-"`
	// Tried is the number of settings in the grid.
	Tried int `json:"tried"`
	// Arbitrary reports that every setting lost everything or lacked the measure, so that the first was taken.
	Arbitrary bool `json:"arbitrary"`
}

func (r *Report) isTuned() bool { return r.DataSets[0].Tuning != nil }

func (r *Report) writeTuned(_ context.Context, out io.Writer) error {
	w := table.NewCSV(out, "dataset", "strategy", "setting")
	for _, d := range r.DataSets {
		for _, c := range d.Tuning.Choices {
			w.Text(d.Name, c.Strategy, c.Setting)
			w.EndRow()
		}
	}
	return w.Flush()
}

// describeTuning says which strategies were tuned, and by what measure.
func (r *Report) describeTuning() []string {
	if !r.isTuned() {
		return nil
	}
	var labels []string
	for _, c := range r.DataSets[0].Tuning.Choices {
		labels = append(labels, c.Strategy)
	}
	return []string{fmt.Sprintf("Tuned by %s, on periods before those that are scored: %s.",
		wording.MeasureName(r.RankBy), text.And(labels))}
}

func (r *Report) describeArbitraryChoices() (sentences []string) {
	for _, d := range r.DataSets {
		for _, c := range d.choices() {
			if c.Arbitrary {
				sentences = append(sentences, fmt.Sprintf(
					"While tuning on %s, every setting of %s lost everything or had no %s, so the first was taken.",
					text.Printable(d.Name), text.Printable(c.Strategy), wording.MeasureName(r.RankBy)))
			}
		}
	}
	return sentences
}

func (d *DataSet) choices() []Choice {
	if d.Tuning == nil {
		return nil
	}
	return d.Tuning.Choices
}

// tuningTables returns the table of the chosen settings, if any were tuned.
func (r *Report) tuningTables() []*comparisonTable {
	if !r.isTuned() {
		return nil
	}
	ends := describeEach(r.DataSets, func(d *DataSet) string {
		return "up to " + strings.TrimPrefix(d.run.Calendar.Heading+" ", "date ") + d.Tuning.To
	})
	t := r.newTable("tuned", "Settings chosen", "Each is the best of its grid on the first part of the data set: "+ends+".")
	for _, d := range r.DataSets {
		definition := "Chosen on " + text.Count(d.Tuning.Periods, "period") + "."
		t.columns = append(t.columns, page.Column{Title: text.Printable(d.Name), Definition: definition})
		for _, c := range d.Tuning.Choices {
			row := slices.IndexFunc(r.rows, func(row *table.Row) bool { return row.Label == c.Strategy })
			cell := textCell(text.Printable(strings.Join(c.Values, " ")), math.NaN())
			cell.Class = words
			t.cells[row] = append(t.cells[row], cell)
		}
	}
	t.order = slices.DeleteFunc(table.InOrder(len(r.rows)), func(row int) bool { return t.cells[row] == nil })
	return []*comparisonTable{t}
}

package layout

import (
	"maps"
	"slices"

	"example.com/backtest/internal/text"
)

// A reason says why a column is left out.
type reason string

const (
	choosesRows   reason = "only chooses rows"
	notChosen     reason = "not among the chosen assets"
	isBlank       reason = "empty"
	holdsDates    reason = "other dates; --date-column chooses them"
	holdsText     reason = "text"
	isFigure      reason = "named as a figure that is no price; --assets or --column all takes it in"
	isUnknown     reason = "an unknown field beside the value; --column chooses it"
	isOtherKey    reason = "another name for the asset; --asset-column chooses it"
	namesOneAsset reason = "no date has two of its values; --asset-column makes it the key"
	isValue       reason = "another value; --column chooses it"
	isField       reason = "a field beside the value"
	isIndex       reason = "the file marks it as an index"
	isCounter     reason = "numbers the rows or repeats the date"
)

// A Use is what became of one column.
type Use struct {
	Number int // from 1
	// Role is "date", "key", "value", "left out", or in a refused file "undecided".
	Name, Role string
	// Detail is the asset of a value, or the reason to leave a column out.
	Detail string
	// Example is the first cell that is not empty.
	Example string
}

// explainLeftOut gives a reason for each column that is left out, and adds a note where the user may not expect that.
func (l *Layout) explainLeftOut() {
	surprising := map[reason][]string{}
	for i := range l.Columns {
		c := &l.Columns[i]
		if c.Role == SkipRole && c.leftOut == "" {
			c.leftOut = c.reasonByName()
		}
		if c.leftOut == isFigure && c.Role == SkipRole ||
			c.leftOut == holdsText && l.Name == Wide ||
			c.leftOut == isUnknown && l.Name != Long && l.Options.Column == "" {
			surprising[c.leftOut] = append(surprising[c.leftOut], c.heading())
		}
	}
	if l.melt != nil && l.melt.unused != nil {
		l.Notes = append(l.Notes, "left out "+text.List(l.melt.unused)+": text, or named as a figure that is no price")
	}
	for _, why := range slices.Sorted(maps.Keys(surprising)) {
		l.Notes = append(l.Notes, "left out "+text.List(surprising[why])+": "+string(why))
	}
}

func (c *Column) reasonByName() reason {
	switch f := c.Field; {
	case c.IsEmpty() && f == UnknownField:
		return isBlank
	case c.count[DateCell] > 0:
		return holdsDates
	case f.IsAsset():
		return isOtherKey
	case f.IsValue():
		return isValue
	case f.isMeasure():
		return isField
	case c.IsText():
		return holdsText
	}
	return isUnknown
}

// heading returns the column's label, with its asset if that stands elsewhere in the header.
func (c *Column) heading() string {
	if c.asset == "" || c.asset == c.Name || c.Name == "" {
		return c.Label()
	}
	return c.asset + " " + c.Name
}

// report tells the observer, if there is one.
func (l *Layout) report() {
	if observe := l.Options.Observe; observe != nil {
		observe(l.paths, l.Title(), l.uses())
	}
}

// uses says what became of every column of the file, or of the long table that it was melted into.
func (p *Plan) uses() []Use {
	uses := make([]Use, len(p.Columns))
	for i := range p.Columns {
		c := &p.Columns[i]
		uses[i] = Use{Number: i + 1, Name: c.heading(), Example: p.example(i)}
		if c.Name == "" {
			uses[i].Name = ""
		}
		uses[i].Role, uses[i].Detail = c.use()
	}
	return uses
}

func (s *Shape) example(column int) string {
	for _, row := range s.Sample {
		if cell := row.Cell(column); cell.Class != EmptyCell {
			return cell.Text
		}
	}
	return ""
}

func (c *Column) use() (role, detail string) {
	switch c.Role {
	case DateRole:
		return "date", ""
	case ClockRole, MonthRole, DayRole:
		return "date", map[Role]string{ClockRole: "its time", MonthRole: "its month", DayRole: "its day"}[c.Role]
	case AssetRole, IssueRole, LabelRole:
		return "key", map[Role]string{AssetRole: "the asset", IssueRole: "the share class", LabelRole: "another name for the asset"}[c.Role]
	case IndexRole:
		return "left out", string(isCounter)
	case ValueRole:
		return "value", [...]string{ForValue: c.asset, ForAdjusting: "adjusts the value",
			ForQuotes: "the quoted price", ForTrading: "gives the money traded"}[c.Purpose]
	}
	if c.leftOut == "" {
		return "undecided", ""
	}
	return "left out", string(c.leftOut)
}

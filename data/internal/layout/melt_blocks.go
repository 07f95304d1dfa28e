package layout

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/lists"
)

// datePerAsset recognises blocks of columns side by side, each of which starts with its own dates.
func datePerAsset(p *Plan) *melt {
	blocks := p.datedBlocks()
	if blocks == nil {
		return nil
	}
	m := &melt{name: "table with a date column per asset", header: []string{"asset", "date", "value"},
		date: 1, from: len(p.Above), headings: &Row{}}
	if p.HeaderRow >= 0 {
		m.headings = &p.Above[p.HeaderRow]
	}
	if last := &p.Columns[len(p.Columns)-1]; last.IsText() {
		m.unused = append(m.unused, last.Label())
	}
	fields := sharedFields(blocks)
	if fields != nil {
		m.header = append(m.header[:2], fields...)
	}
	uses := map[string]int{}
	for _, row := range p.Above {
		for _, name := range slices.Compact(row.Texts()) {
			uses[stem(name)]++
		}
	}
	for _, name := range fields {
		uses[name] = len(blocks)
	}
	var names []string
	start := func(name string, block []*Column, column int) piece {
		names = append(names, cmp.Or(name, p.nameOver(block, uses), "asset"+strconv.Itoa(len(names)+1)))
		return piece{}.with(column, &format.Cell{Text: []byte(names[len(names)-1])}).with(block[0].Index, nil)
	}
	for _, block := range blocks {
		if fields != nil {
			whole := start("", block, block[1].Index)
			for _, c := range block[1:] {
				whole = whole.with(c.Index, nil)
			}
			m.pieces = append(m.pieces, whole)
			continue
		}
		for _, c := range block[1:] {
			switch {
			case c.Field.isPlainValue() && !looksLikeTicker(c.Name):
				return nil // the fields of one asset, as in Date, Close, Ex-Date, Dividend
			case namesNoPrice(c.Name) && !p.Options.Wanted.Lists(c.Name):
				m.unused = append(m.unused, c.Label())
			default:
				m.pieces = append(m.pieces, start(c.Name, block, c.Index).with(c.Index, nil))
			}
		}
	}
	if len(names) == 0 || lists.FirstRepeat(names) > 0 {
		return nil
	}
	return m
}

// datedBlocks cuts the columns before each column of dates. It returns nil unless all the others hold
// values, and the blocks are alike in their dates' heading or in their width.
func (p *Plan) datedBlocks() (blocks [][]*Column) {
	for i := range p.Columns {
		c, last := &p.Columns[i], len(blocks)-1
		switch {
		case c == p.Date,
			c.count[DateCell] > 0 && c.count[NumberCell] == 0,
			last >= 0 && p.hasLikeDates(c),
			last >= 0 && c.Name != "" && stem(c.Name) == stem(blocks[0][0].Name):
			blocks = append(blocks, []*Column{c})
		case c.Name == "" && c.IsEmpty(), c.Role == IndexRole && last < 0:
		case c.IsEmpty() && (last < 0 || p.Columns[i-1].Name == "" && p.Columns[i-1].IsEmpty()): // a label beside the blocks
		case last < 0 || c.Field.IsAsset() && !looksLikeTicker(c.Name):
			return nil
		case c.IsText() && len(p.Sample) > 2 && c.Index == len(p.Columns)-1: // remarks on the whole row
		case c.IsText():
			return nil
		default:
			blocks[last] = append(blocks[last], c)
		}
	}
	if len(blocks) < 2 || slices.ContainsFunc(blocks, func(block []*Column) bool {
		return len(block) < 2 || len(block) != len(blocks[0]) && stem(block[0].Name) != stem(blocks[0][0].Name)
	}) {
		return nil
	}
	return blocks
}

// stem takes off the number with which pandas and R tell apart columns of one name.
func stem(name string) string {
	if bare := strings.TrimRight(name, "0123456789"); bare != name && strings.TrimRight(bare, "._") != bare {
		return strings.TrimRight(bare, "._")
	}
	return name
}

// sharedFields returns the headings after the dates, if every block has the same.
func sharedFields(blocks [][]*Column) (fields []string) {
	for _, c := range blocks[0][1:] {
		fields = append(fields, stem(c.Name))
	}
	for _, block := range blocks {
		isField := func(c *Column, field string) bool { return stem(c.Name) == field && (field != "" || len(fields) > 1) }
		if !slices.EqualFunc(block[1:], fields, isField) {
			return nil
		}
	}
	return fields
}

// nameOver returns the lowest text over the start of a block that stands over no other column.
func (p *Plan) nameOver(block []*Column, uses map[string]int) string {
	for _, row := range slices.Backward(p.Above) {
		for _, c := range block[:2] {
			if cell := row.Cell(c.Index); cell.Text != "" && cell.Class != DateCell && row.Filled() > 1 && uses[stem(cell.Text)] == 1 &&
				FieldOf(cell.Text) != DayField {
				return cell.Text
			}
		}
	}
	return ""
}

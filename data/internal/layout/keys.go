package layout

// markKeys records the columns that the file itself marks as an index.
func (p *Plan) markKeys(columns []int) {
	for _, i := range columns {
		if i < len(p.Columns) {
			p.Columns[i].isKey = true
		}
	}
}

// leaveOutKeys keeps an index of numbers from being taken for values, unless the user names it as those.
// It spares one column, which may name the assets.
func (l *Layout) leaveOutKeys(spared *Column) {
	for i := range l.Columns {
		c := &l.Columns[i]
		if c.isKey && c != spared && c.Role == SkipRole && c.leftOut == "" && !c.IsText() && (l.Options.Column == "" || Fold(c.Name) != Fold(l.Options.Column)) {
			c.leftOut = isIndex
		}
	}
}

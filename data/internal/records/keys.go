package records

import (
	"slices"

	"example.com/backtest/data/internal/cells"
	"example.com/backtest/data/internal/dates"
	"example.com/backtest/data/internal/lists"
	"example.com/backtest/internal/parallel"
)

// numberKeys replaces the parsers' own numbers of a long table's assets and dates by common ones, in the
// order in which the file first has them.
func (r *Records) numberKeys(chunks []*chunk) {
	var (
		names  lists.Interner[string]
		stamps lists.Interner[dates.Stamp]
		latest []label
	)
	type numbers struct{ assets, dates []int32 }
	common := map[*parser]*numbers{}
	names.Reserve(chunks[0].nameCount)
	stamps.Reserve(chunks[0].stampCount)
	for _, c := range chunks {
		p := c.parser
		if common[p] == nil {
			common[p] = &numbers{}
		}
		n := common[p]
		for own := len(n.assets); own < c.nameCount; own++ {
			number := names.Number(cells.Decoded([]byte(p.names.Keys[own])))
			n.assets = append(n.assets, number)
			if int(number) == len(latest) {
				latest = append(latest, label{})
			}
			if own < len(p.labels) && p.labels[own].line > latest[number].line {
				latest[number] = p.labels[own]
			}
		}
		for own := len(n.dates); own < c.stampCount; own++ {
			n.dates = append(n.dates, stamps.Number(p.stampKeys.Keys[own]))
		}
	}
	parallel.Each(len(chunks), func(i int) {
		c := chunks[i]
		lists.Renumber(c.assets, common[c.parser].assets)
		lists.Renumber(c.dates, common[c.parser].dates)
	})
	r.Names, r.Stamps = names.Keys, stamps.Keys
	for _, l := range latest {
		r.Labels = append(r.Labels, cells.Decoded([]byte(l.text)))
	}
}

// keepKeys keeps those of the first count records.
func (r *Records) keepKeys(count int) {
	if count < len(r.Dates) {
		r.Assets, r.Dates = r.Assets[:count], r.Dates[:count]
		r.Stamps = r.Stamps[:slices.Max(r.Dates)+1]
	}
}

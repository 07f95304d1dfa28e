package lineup

import (
	"fmt"
	"slices"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
	"example.com/backtest/reports"
	"example.com/backtest/strategies"
	"example.com/backtest/strategies/syntax"
)

// uniqueLabel numbers a user's label until it is neither another entry's nor a benchmark's.
func uniqueLabel(base string, entries []engine.Entry) string {
	label := base
	for n := 2; text.IndexFold(labels(entries), label) >= 0 || strategies.IsBenchmark(label); n++ {
		label = fmt.Sprint(base, "-", n)
	}
	return label
}

func labels(entries []engine.Entry) (all []string) {
	for _, entry := range entries {
		all = append(all, entry.Label)
	}
	return all
}

// Against returns the label of the strategy that a comparison tests against the others. The name may leave out the
// parameters. An empty name stands for the first strategy that is not built in, if there is one.
func Against(name string, specs []strategies.Spec, entries []engine.Entry) (string, error) {
	if name == "" {
		for _, spec := range specs {
			if spec.Definition.IsOwn() {
				return spec.Label, nil
			}
		}
		return "", nil
	}
	traded := labels(slices.DeleteFunc(slices.Clone(entries), func(e engine.Entry) bool { return e.New == nil }))
	label, found := find(name, traded)
	if !found {
		return "", option.Invalid("Against", "{Against} %q is not one of the strategies that are ranked; choose from %s",
			name, text.List(traded))
	}
	return label, nil
}

// find returns the label that a name stands for: the same in any letter case, or the only one that adds parameters to it.
func find(name string, labels []string) (label string, found bool) {
	if i := text.IndexFold(labels, name); i >= 0 {
		return labels[i], true
	}
	named := slices.DeleteFunc(slices.Clone(labels), func(label string) bool {
		return !strings.HasPrefix(strings.ToLower(label), strings.ToLower(name)+":")
	})
	if len(named) != 1 {
		return "", false
	}
	return named[0], true
}

// Drawing returns the strategies that figures must have: those in the lists, or else the user's own and those that
// were named one by one.
func (l *Lineup) Drawing(lists []string, specs []strategies.Spec, entries []engine.Entry) (d reports.Drawing, err error) {
	if len(lists) == 0 {
		typed, _ := syntax.Split(strings.Join(l.request.Specs, ",")) // a list that does not split is one name, of the user's own
		for _, spec := range specs {
			if spec.Definition.IsOwn() {
				d.Always = append(d.Always, spec.Label)
			} else if spec.Label != spec.Text || slices.Contains(typed, spec.Text) {
				d.Named = append(d.Named, spec.Label)
			}
		}
		return d, nil
	}
	d.Only = true
	known := append(labels(entries), engine.BestStockLabel, engine.BCRPLabel)
	onSomeData := []string{engine.MarketLabel, engine.BestSwitchingLabel}
	for _, list := range lists {
		names, err := syntax.Split(list)
		if _, whole := find(list, known); whole || err != nil || names == nil { // a label may have commas
			names = []string{list}
		}
		for _, name := range names {
			label, found := find(syntax.Unquote(name), slices.Concat(known, onSomeData))
			if !found {
				return d, option.Invalid("Draw", "{Draw} %q is not the label of one strategy; choose from %s", name, text.List(known))
			}
			d.Always = append(d.Always, label)
		}
	}
	return d, nil
}

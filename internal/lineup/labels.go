package lineup

import (
	"fmt"
	"slices"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
	"example.com/backtest/strategies"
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
	if i := text.IndexFold(traded, name); i >= 0 {
		return traded[i], nil
	}
	named := slices.DeleteFunc(slices.Clone(traded), func(label string) bool {
		return !strings.HasPrefix(strings.ToLower(label), strings.ToLower(name)+":")
	})
	if len(named) != 1 {
		return "", option.Invalid("Against", "{Against} %q is not one of the strategies that are ranked; choose from %s",
			name, text.List(traded))
	}
	return named[0], nil
}

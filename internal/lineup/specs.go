package lineup

import (
	"regexp"
	"slices"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/option"
	"example.com/backtest/reports"
	"example.com/backtest/strategies"
)

// Specs returns the strategies of a run, of a comparison or of next. The caller must not change them.
func (l *Lineup) Specs() ([]strategies.Spec, error) { return l.specs() }

// Grid returns the strategies as the settings of a sweep. The caller must not change it.
func (l *Lineup) Grid() (*strategies.Grid, error) { return l.grid() }

// Extremes returns an entry for each spec. Where a spec sweeps several settings, there is one for each corner of its grid.
func (l *Lineup) Extremes() (entries []engine.Entry, err error) {
	if l.request.Use == SideBySide {
		specs, err := l.Specs()
		return Entries(specs), err
	}
	grid, err := l.Grid()
	if err != nil {
		return nil, err
	}
	return Entries(slices.Collect(grid.Corners())), nil
}

func (l *Lineup) parseSpecs() ([]strategies.Spec, error) {
	named, entered, err := l.lists()
	if err != nil || len(named)+len(entered) == 0 {
		return nil, err
	}
	specs, err := l.Catalogue.Parse(slices.Concat(named, entered)...)
	if err != nil {
		return nil, option.Invalid("Strategies", "%w", err)
	}
	if err := l.checkExposure(specs...); err != nil {
		return nil, err
	}
	if l.request.Use != Alone {
		return specs, nil
	}
	first := len(specs) - len(entered)
	unused := slices.DeleteFunc(slices.Clone(specs[first:]), func(own strategies.Spec) bool {
		return slices.ContainsFunc(specs, func(other strategies.Spec) bool { return other.Consults(own.Definition.Name) })
	})
	return append(specs[:first], unused...), nil
}

func (l *Lineup) checkExposure(specs ...strategies.Spec) error {
	if i := slices.IndexFunc(specs, strategies.Spec.NeedsNetExposure); i >= 0 && l.request.Neutral {
		return option.Invalid("Strategies", "%s: %w", specs[i].Label, engine.ErrHoldsNothing)
	}
	return nil
}

func (l *Lineup) parseGrid() (*strategies.Grid, error) {
	named, entered, err := l.lists()
	if err != nil {
		return nil, err
	}
	grid, err := l.Catalogue.ParseGrid(slices.Concat(named, entered)...)
	if err != nil {
		return nil, option.Invalid("Strategies", "%w", err)
	}
	if l.request.Use == Swept {
		grid.DropLast(len(entered))
	}
	return grid, nil
}

// lists returns the requested specs, or else the default ones, and the entered strategies that are not among them.
func (l *Lineup) lists() (named, entered []string, err error) {
	named = l.request.Specs
	if len(named) == 0 {
		named = slices.Clone(l.declared)
		rules := l.defaultRules()
		if l.request.Use == SideBySide && rules == nil {
			named = append(named, strategies.DefaultGroup)
		} else if l.request.Use == SideBySide || len(named)+len(l.entered) == 0 {
			named = append(named, rules...)
		}
	}
	var taken []string
	if len(named) > 0 && len(l.entered) > 0 {
		grid, err := l.Catalogue.ParseGrid(named...)
		if err != nil {
			return nil, nil, option.Invalid("Strategies", "%w", err)
		}
		for _, block := range grid.Blocks() {
			taken = append(taken, block.Spec)
		}
	}
	for _, e := range l.entered {
		spec, err := l.enteredSpec(e, taken)
		if err != nil {
			return nil, nil, err
		}
		if text.IndexFold(taken, e.name) < 0 {
			entered = append(entered, spec)
			taken = append(taken, e.known)
		}
	}
	return named, entered, nil
}

// defaultRules returns top of each signal that tells the assets apart, unless a user's strategy has taken that name.
func (l *Lineup) defaultRules() (specs []string) {
	if text.IndexFold(l.declared, "top") >= 0 {
		return nil
	}
	if l.request.SignalsUnread {
		return []string{"top(past-return)"} // it stands in, so that the other strategies can be checked
	}
	for _, signal := range l.request.Signals {
		if !signal.MarketWide {
			specs = append(specs, "top("+signal.Name+")")
		}
	}
	return specs
}

// enteredSpec labels an entered strategy by the name that the user knows it by, unless another strategy has that name.
func (l *Lineup) enteredSpec(e enteredStrategy, taken []string) (string, error) {
	isTaken := text.IndexFold(taken, e.known) >= 0 || strategies.IsBenchmark(e.known)
	if e.name == e.known || isTaken || strings.ContainsAny(e.known, "(),:=") {
		return e.name, nil
	}
	asExpert := regexp.MustCompile(`(?i)\((.*[(,])?\s*` + regexp.QuoteMeta(e.known) + `\s*[,)]`)
	if i := slices.IndexFunc(l.request.Specs, asExpert.MatchString); i >= 0 {
		return "", option.Invalid("Strategies", "in %q, %s may be the strategy of that name or your own; "+
			"write %s for yours, or else rename its file", l.request.Specs[i], e.known, e.name)
	}
	return e.known + "=" + e.name, nil
}

// Entries returns what the engine plays for each spec.
func Entries(specs []strategies.Spec) (entries []engine.Entry) {
	for _, spec := range specs {
		entries = append(entries, spec.Entry())
	}
	return entries
}

// Describe returns each spec's effective parameters.
func Describe(specs []strategies.Spec) []reports.StrategyInfo {
	infos := make([]reports.StrategyInfo, len(specs))
	for i, spec := range specs {
		info := &infos[i]
		info.Label, info.UnnamedExperts = spec.Label, spec.UnnamedExperts()
		if spec.Label != spec.Text {
			info.Parameters = append(info.Parameters, reports.NamedValue{Name: "spec", Value: spec.Text})
		}
		for name, value := range spec.Settings.All() {
			info.Parameters = append(info.Parameters, reports.NamedValue{Name: name, Value: value})
		}
		if experts := labels(spec.Settings.Experts()); experts != nil {
			info.Parameters = append(info.Parameters, reports.NamedValue{Name: "experts", Value: strings.Join(experts, ",")})
		}
	}
	return infos
}

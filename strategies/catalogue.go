// Package strategies is the catalogue of online portfolio-selection strategies. It declares each one, in
// the file of its family, and makes them from specs such as "olmar:window=10:eps=5". The packages below
// it hold the parts that they are made of, which serve other strategies as well.
//
// In the strategies' formulas x is the last period's price relatives, b the last target, and u equal
// weights. Arithmetic on vectors is per asset.
package strategies

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/internal/text"
	"example.com/backtest/oco"
	"example.com/backtest/strategies/syntax"
)

// A Definition declares a strategy once, for running, listing, checking and sweeping it.
type Definition struct {
	Name   string
	Family string
	// Summary says in a line what the strategy does.
	Summary string
	// Paper and Guarantee may be empty.
	Paper, Guarantee string
	// Cost is the work per period, for n assets after t periods.
	Cost string
	// Needs, if not nil, estimates the memory and time that it takes, beyond a few vectors and its experts.
	Needs      func(Settings, engine.Size) engine.Needs
	Parameters []Parameter
	// Experts says which other strategies, or which signals, it takes in parentheses.
	Experts Experts
	// Sides, if not nil, says how it plays with short sales or leverage. Otherwise a strategy with experts, or a user's,
	// names signed weights itself, and any other plays [engine.MirroredBooks].
	Sides func(Settings) engine.Sides
	// FirstTarget, if not nil, returns the first close at which it has a target.
	FirstTarget func(Settings, *engine.Preview) int
	// TakesAnyParameters marks a strategy that also accepts undeclared parameters, each a number or a word.
	TakesAnyParameters bool
	// Check, if not nil, refuses settings that do not go together.
	Check func(Settings) error
	// New returns the strategy in its starting state.
	New func(u *engine.Universe, s Settings) (engine.Strategy, error)
	// Learner, if not nil, returns the strategy's learner for any convex losses on a set of portfolios, or nil
	// if with these settings it needs a market.
	Learner func(set oco.Set, s Settings) oco.Learner

	isOwn bool
	// scores takes the place of New for a signal.
	scores scoresFunc
}

// IsOwn reports that a user added it to the catalogue.
func (d *Definition) IsOwn() bool { return d.isOwn }

// plays is a [Definition.Sides] that does not depend on the settings.
func plays(sides engine.Sides) func(Settings) engine.Sides {
	return func(Settings) engine.Sides { return sides }
}

// Experts is how a strategy takes others.
type Experts int

// The ways to take experts. If a spec has no parentheses, a strategy with SeveralExperts takes the other specs
// of the run, and one with OptionalExperts takes none.
const (
	NoExperts Experts = iota
	OneExpert
	SeveralExperts
	OptionalExperts
	// OneSignal and SeveralSignals take signals, and no strategies. Only built-in definitions can.
	OneSignal
	SeveralSignals
)

func (e Experts) takesSignals() bool { return e == OneSignal || e == SeveralSignals }

// Default holds the specs that run when none are given.
const Default = "ogd,ftrl,eg,adahedge,ons,olmar,crp,bah"

// The names of groups that are not families. DefaultGroup stands for [Default].
const (
	DefaultGroup = "default"
	allGroup     = "all"
)

// A Catalogue is a list of strategies.
type Catalogue struct {
	definitions []Definition
	neutral     bool
	ungrouped   []string // names that no group stands for
	// signals names those that the user gave, if knowsSignals is set.
	signals      []string
	knowsSignals bool
}

// Builtin returns a new catalogue of all the built-in strategies.
func Builtin() *Catalogue {
	families := slices.Concat(baseline(), noRegret(), followWinner(), meanReversion(), trend(), patterns(), onSignals(), meta())
	return &Catalogue{definitions: families}
}

func family(name string, members []Definition) []Definition {
	for i := range members {
		members[i].Family = name
	}
	return members
}

// Add appends a strategy. Its name must be new, and made of letters, digits, hyphens and underscores.
func (c *Catalogue) Add(d Definition) error {
	if d.Name == "" || strings.Trim(strings.ToLower(d.Name), "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" || d.New == nil {
		return fmt.Errorf("strategy %q needs a New function and a name of letters, digits, hyphens and underscores", d.Name)
	}
	// A user's strategy takes the place of a rule on signals, whose names are common words.
	c.definitions = slices.DeleteFunc(c.definitions, func(rule Definition) bool {
		return rule.Experts == OneSignal && strings.EqualFold(rule.Name, d.Name)
	})
	if c.IsTaken(d.Name) {
		return fmt.Errorf("the name %q is taken", d.Name)
	}
	c.AddNumbered(d)
	return nil
}

// AddNumbered appends a strategy whose name, such as a file's, may be any text. It numbers one that is taken, as in
// momentum-2, and returns the name.
func (c *Catalogue) AddNumbered(d Definition) string {
	base := d.Name
	for n := 2; c.IsTaken(d.Name); n++ {
		d.Name = fmt.Sprint(base, "-", n)
	}
	d.isOwn = true
	c.definitions = append(c.definitions, d)
	return d.Name
}

// IsTaken reports whether a name is that of a strategy, a group or a benchmark.
func (c *Catalogue) IsTaken(name string) bool {
	_, found := c.Find(name)
	return found || IsBenchmark(name) || c.Members(name) != nil
}

// IsBenchmark reports whether a name is one that a run may give to a benchmark.
func IsBenchmark(name string) bool {
	labels := []string{engine.BuyAndHoldLabel, engine.MarketLabel, engine.EqualWeightsLabel, engine.BestSwitchingLabel}
	return IsHindsight(name) || slices.Contains(labels, strings.ToLower(name))
}

// Definitions returns the strategies in order.
func (c *Catalogue) Definitions() []Definition { return slices.Clone(c.definitions) }

// Find returns the strategy of a name, in any letter case.
func (c *Catalogue) Find(name string) (*Definition, bool) {
	for i := range c.definitions {
		if strings.EqualFold(c.definitions[i].Name, name) {
			return &c.definitions[i], true
		}
	}
	return nil, false
}

// Groups returns the names that stand for several strategies: all, default, and the families.
func (c *Catalogue) Groups() []string {
	groups := []string{allGroup, DefaultGroup}
	for _, d := range c.definitions {
		if d.Family != "" && d.Experts != OneSignal && !slices.Contains(groups, d.Family) {
			groups = append(groups, d.Family)
		}
	}
	return groups
}

// Members returns the names in a group, or nil if there is no such group.
func (c *Catalogue) Members(group string) (names []string) {
	group = strings.ToLower(group)
	if group == DefaultGroup {
		names = strings.Split(Default, ",")
	}
	for _, d := range c.definitions {
		if d.Experts != OneSignal && (group == allGroup || group == d.Family && group != "") {
			names = append(names, d.Name)
		}
	}
	if c.neutral && group == DefaultGroup {
		names = append(names, engine.CashLabel)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		if c.neutral {
			return c.needsNetExposure(name)
		}
		return name == engine.CashLabel || slices.Contains(c.ungrouped, name)
	})
}

// GroupForNeutralRun adapts the groups to a run whose long and short sides are equal. They lose the strategies that would
// hold nothing in such a run, and gain the strategy cash. In any other run no group has cash.
func (c *Catalogue) GroupForNeutralRun() { c.neutral = true }

// needsNetExposure reports that the strategy of a name, with its default settings, would hold nothing in a neutral run.
func (c *Catalogue) needsNetExposure(name string) bool {
	d, found := c.Find(name)
	return found && Spec{Definition: d, Settings: defaultSettings(d)}.NeedsNetExposure()
}

// joinedGroups holds the strategies that groups gained after each release, counted from 1.
var joinedGroups = []string{
	"market mean-variance max-diversification risk-parity hrp adahedge optimistic fixed-share olu spolc flh",
	"vol-target",
}

// GroupAsIn makes the groups stand for what they did in an earlier release, as its stored specs need.
func (c *Catalogue) GroupAsIn(release int) {
	c.ungrouped = strings.Fields(strings.Join(joinedGroups[release-1:], " "))
}

// IsHindsight reports whether a name is that of a hindsight benchmark, which every run adds itself.
func IsHindsight(name string) bool {
	return strings.EqualFold(name, engine.BCRPLabel) || strings.EqualFold(name, engine.BestStockLabel)
}

// Lookup is [Catalogue.Find] with an error that suggests the nearest name.
func (c *Catalogue) Lookup(name string) (*Definition, error) {
	if d, found := c.Find(name); found {
		return d, nil
	}
	if IsHindsight(name) || c.Members(name) != nil {
		return nil, fmt.Errorf("%s takes no parameters", name)
	}
	if _, err := strconv.ParseFloat(name, 64); err == nil {
		return nil, fmt.Errorf("%q is a number, not a strategy; commas separate strategies, and slashes the values of a parameter", name)
	}
	if strings.EqualFold(name, engine.BestSwitchingLabel) {
		return nil, fmt.Errorf("%s is a hindsight benchmark; add it to a run with --switches", name)
	}
	isSignal := func(d Definition) bool { return strings.EqualFold(d.Name, name) }
	if slices.ContainsFunc(Signals(), isSignal) || text.IndexFold(c.signals, name) >= 0 {
		return nil, fmt.Errorf("%s is a signal, not a strategy; give it to a rule, as in top(%[1]s) or rank(%[1]s)", name)
	}
	known := c.Groups()
	for _, d := range c.definitions {
		known = append(known, d.Name)
	}
	hint := syntax.Suggest(name, known)
	return nil, fmt.Errorf("unknown strategy %q%s; backtest list shows them all", name, hint)
}

package strategies

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/strategies/syntax"
)

// A Spec is a strategy with its settings.
type Spec struct {
	// Text is the spec as it was typed, and Label the same unless it was given another.
	Label, Text string
	Definition  *Definition
	Settings    Settings
}

// Entry returns the strategy as the engine takes it.
func (s Spec) Entry() engine.Entry {
	return engine.Entry{
		Label: s.Label, Needs: s.needs, FirstTarget: s.firstTarget, IsOwn: s.Definition != nil && s.Definition.isOwn,
		New: func(u *engine.Universe) (engine.Strategy, error) {
			if u.Exposure().IsNeutral() && s.NeedsNetExposure() {
				return nil, engine.ErrHoldsNothing
			}
			return s.sides().Play(u, func(u *engine.Universe) (engine.Strategy, error) { return s.Definition.New(u, s.Settings) })
		},
	}
}

func (s Spec) sides() engine.Sides {
	switch d := s.Definition; {
	case d.Sides != nil:
		return d.Sides(s.Settings)
	case d.isOwn || s.Settings.experts != nil:
		return engine.SignedWeights
	}
	return engine.MirroredBooks
}

// NeedsNetExposure reports that the strategy, or one of its experts, would hold nothing if the run's sides were equal.
func (s Spec) NeedsNetExposure() bool {
	ownWay := []string{engine.BuyAndHoldLabel, engine.MarketLabel, "min-variance"}
	return s.sides() == engine.NetBook || s.sides() == engine.NetBookWithinLimits || slices.Contains(ownWay, s.Definition.Name) ||
		slices.ContainsFunc(s.Settings.experts, Spec.NeedsNetExposure)
}

// UnnamedExperts returns the labels of the experts of a bare hold or hedge, which is the spec or among its experts, or else nil.
func (s Spec) UnnamedExperts() (labels []string) {
	for _, expert := range s.Settings.experts {
		if s.Settings.isBare {
			labels = append(labels, expert.Label)
		} else if labels == nil {
			labels = expert.UnnamedExperts()
		}
	}
	return labels
}

// firstTarget is the first close at which the strategy and each of its experts have a target.
func (s Spec) firstTarget(p *engine.Preview) int {
	at, _ := p.Opening(s.Settings.Experts())
	if s.Definition.FirstTarget != nil {
		at = max(at, s.Definition.FirstTarget(s.Settings, p))
	}
	return at
}

// Consults reports whether the strategy of a name is among the spec's experts, or theirs.
func (s Spec) Consults(name string) bool {
	return slices.ContainsFunc(s.Settings.experts, func(e Spec) bool { return e.Definition.Name == name || e.Consults(name) })
}

// Entries parses specs like [Catalogue.Parse], and returns them as the engine takes them.
func (c *Catalogue) Entries(lists ...string) ([]engine.Entry, error) {
	specs, err := c.Parse(lists...)
	return entries(specs), err
}

func entries(specs []Spec) (all []engine.Entry) {
	for _, spec := range specs {
		all = append(all, spec.Entry())
	}
	return all
}

// Parse reads lists of specs separated by commas. A spec is name:key=value:key=value, or the name of a
// group. A strategy that combines others takes them in parentheses after its name, as in
// hedge(ogd,olmar):eta=0.1; without them it takes the other specs given, or else the user's own, or else the
// default ones. Label=spec gives a spec a label, which then stands for it among experts.
// Repeated specs and the hindsight benchmarks are left out.
func (c *Catalogue) Parse(lists ...string) ([]Spec, error) {
	grids, err := c.parseLists(lists)
	if err != nil {
		return nil, err
	}
	return singles(grids)
}

func singles(grids []*grid) ([]Spec, error) {
	specs := make([]Spec, len(grids))
	for i, g := range grids {
		if len(g.axes) > 0 {
			return nil, fmt.Errorf("%q holds several values; "+
				"give one, since only backtest sweep and compare --tune take several, and not for experts", g.text)
		}
		spec, err := g.at(0)
		if err != nil {
			return nil, err
		}
		specs[i] = spec
	}
	return specs, nil
}

// usualExpert is the expert of a strategy that needs one and was named only through a group.
const usualExpert = "eg"

// maxNesting limits strategies within strategies.
const maxNesting = 4

// A parser reads specs, any of which may name those of the outermost lists by their labels.
type parser struct {
	*Catalogue
	labelled []string // as Label=spec
	others   []Spec   // those without a bare hold or hedge, for such a one among experts
}

func (c *Catalogue) parseLists(lists []string) ([]*grid, error) {
	texts, err := c.expand(lists)
	if err != nil {
		return nil, err
	}
	p := parser{Catalogue: c}
	for _, text := range texts {
		label, _ := c.cutLabel(text)
		switch {
		case label == "":
			continue
		case IsBenchmark(label):
			return nil, fmt.Errorf("%q: %s is the name of a benchmark; choose another label", text, label)
		case p.byLabel(label) != "":
			return nil, fmt.Errorf("two strategies are labelled %q; give each label only once", label)
		}
		p.labelled = append(p.labelled, text)
	}
	grids, err := p.parseGrids(texts, 0)
	if err != nil {
		return nil, err
	}
	nestsBare := false
	for _, g := range grids {
		spec, _ := g.at(0) // any fault in it is reported later
		if hasBare := (Spec{Settings: g.settings}).UnnamedExperts() != nil; hasBare {
			nestsBare = nestsBare || !g.settings.isBare
		} else if len(g.axes) == 0 && spec.Definition != nil {
			p.others = append(p.others, spec)
		}
	}
	if !nestsBare {
		return grids, nil
	}
	return p.parseGrids(texts, 0)
}

// cutLabel is [syntax.CutLabel] for a text that is not itself the name of a strategy.
func (c *Catalogue) cutLabel(text string) (label, spec string) {
	if _, isName := c.Find(text); isName {
		return "", text
	}
	return syntax.CutLabel(text)
}

// byLabel returns the spec that has a label, or "".
func (p parser) byLabel(name string) string {
	for _, text := range p.labelled {
		if label, _ := syntax.CutLabel(text); strings.EqualFold(label, syntax.Unquote(name)) {
			return text
		}
	}
	return ""
}

func (p parser) parseGrids(texts []string, depth int) ([]*grid, error) {
	if depth > maxNesting {
		return nil, fmt.Errorf("strategies are nested more than %d deep", maxNesting)
	}
	var grids, others, bare []*grid
	for _, text := range texts {
		g, err := p.parseGrid(text, depth)
		if err != nil {
			return nil, err
		}
		grids = append(grids, g)
		if g.settings.definition.Experts == SeveralExperts && g.settings.experts == nil {
			bare = append(bare, g)
		} else if len(g.axes) == 0 {
			others = append(others, g)
		}
	}
	if bare == nil {
		return grids, nil
	}
	experts, err := singles(others)
	if others == nil {
		experts = p.others
	}
	if others == nil && p.others == nil {
		experts, err = p.Parse(p.ownOrDefault()...)
	}
	for _, g := range bare {
		g.settings.experts, g.settings.isBare = experts, true
	}
	return grids, err
}

// ownOrDefault returns the names of the user's own strategies that need no experts, or else the default specs.
func (c *Catalogue) ownOrDefault() (names []string) {
	for _, d := range c.definitions {
		if d.isOwn && d.Experts == NoExperts {
			names = append(names, d.Name)
		}
	}
	if names == nil {
		return []string{DefaultGroup}
	}
	return names
}

// expand splits lists into specs, and replaces groups by their members.
func (c *Catalogue) expand(lists []string) (texts []string, err error) {
	add := func(text string) {
		if !slices.Contains(texts, text) && !IsHindsight(text) {
			texts = append(texts, text)
		}
	}
	named := false
	for _, list := range lists {
		parts, err := syntax.Split(list)
		if _, isName := c.Find(list); isName { // the name of a file of weights may have commas or parentheses
			parts, err = []string{list}, nil
		}
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			named = true
			members := c.Members(part)
			if members == nil {
				add(part)
			}
			for _, name := range members {
				d, _ := c.Find(name)
				switch d.Experts {
				case SeveralExperts:
					add(name + "(" + DefaultGroup + ")") // without parentheses, it would run every other member again as its expert
				case OneExpert:
					add(name + "(" + usualExpert + ")")
				default:
					add(name)
				}
			}
		}
	}
	if !named {
		return nil, errors.New("no strategy is named; backtest list shows them")
	}
	return texts, nil
}

func (p parser) parseGrid(text string, depth int) (*grid, error) {
	if d, isName := p.Find(text); isName && d.Experts != OneExpert && d.Experts != OneSignal {
		return &grid{text: text, pieces: []string{text}, settings: defaultSettings(d)}, nil
	} else if !isName {
		text = cmp.Or(p.byLabel(text), text)
	}
	label, text := p.cutLabel(text)
	parts, malformed := syntax.Parse(text)
	d, unknown := p.Lookup(parts.Name)
	if unknown == nil && parts.HasExperts && d.Experts == NoExperts {
		return nil, fmt.Errorf("%q: %s takes no strategies in parentheses; write parameters as %[2]s:key=value", text, d.Name)
	}
	err := cmp.Or(unknown, malformed)
	if err != nil {
		return nil, err
	}
	if d.TakesAnyParameters {
		d = d.withParametersOf(parts.Pieces[1:])
	}
	g := &grid{label: label, text: text, pieces: parts.Pieces, settings: defaultSettings(d)}
	if d.Experts == OneSignal {
		err = p.parseSignals(g, parts.Experts, depth)
	} else if parts.HasExperts {
		g.settings.experts, err = p.parseExperts(parts.Experts, depth)
	}
	if err != nil {
		return nil, err
	}
	if d.Experts == OneExpert && len(g.settings.experts) != 1 {
		return nil, fmt.Errorf("%q: %s takes one strategy in parentheses, as in %[2]s(%s)", text, d.Name, usualExpert)
	}
	return g, p.setParameters(g, depth)
}

func (p parser) parseExperts(list string, depth int) ([]Spec, error) {
	parts, _ := syntax.Split(list) // expand reports the error
	if slices.ContainsFunc(parts, IsHindsight) {
		return nil, fmt.Errorf("%q: a hindsight benchmark cannot be an expert, since it looks ahead", list)
	}
	texts, err := p.expand([]string{list})
	if err != nil {
		return nil, err
	}
	grids, err := p.parseGrids(texts, depth+1)
	if err != nil {
		return nil, err
	}
	return singles(grids)
}

package strategies

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/backtest/engine"
	"example.com/backtest/strategies/syntax"
)

// A Spec is a strategy with its settings.
type Spec struct {
	// Label is the spec as it was typed.
	Label      string
	Definition *Definition
	Settings   Settings
}

// Entry returns the strategy as the engine takes it.
func (s Spec) Entry() engine.Entry {
	return engine.Entry{Label: s.Label, Needs: s.needs, New: func(u *engine.Universe) (engine.Strategy, error) {
		return s.Definition.New(u, s.Settings)
	}}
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
// hedge(ogd,olmar):eta=0.1; without them it takes the other specs given, or else the default ones.
// Repeated specs and the hindsight benchmarks are left out.
func (c *Catalogue) Parse(lists ...string) ([]Spec, error) {
	grids, err := c.parseGrids(lists, 0)
	if err != nil {
		return nil, err
	}
	return singles(grids)
}

func singles(grids []*grid) ([]Spec, error) {
	specs := make([]Spec, len(grids))
	for i, g := range grids {
		if len(g.axes) > 0 {
			return nil, fmt.Errorf("%q holds several values; give one, since only backtest sweep takes several, and not for experts", g.text)
		}
		spec, err := g.at(0)
		if err != nil {
			return nil, err
		}
		specs[i] = spec
	}
	return specs, nil
}

// usualExpert is what a group gives a strategy that takes one other.
const usualExpert = "eg"

var errNoCash = errors.New("it keeps part of the wealth in the asset CASH; add --cash")

// maxNesting limits strategies within strategies.
const maxNesting = 4

func (c *Catalogue) parseGrids(lists []string, depth int) ([]*grid, error) {
	if depth > maxNesting {
		return nil, fmt.Errorf("strategies are nested more than %d deep", maxNesting)
	}
	texts, err := c.expand(lists)
	if err != nil {
		return nil, err
	}
	grids := make([]*grid, len(texts))
	var plain []*grid
	for i, text := range texts {
		grids[i], err = c.parseGrid(text, depth)
		if err != nil {
			return nil, err
		}
		if grids[i].settings.definition.Experts != SeveralExperts && len(grids[i].axes) == 0 {
			plain = append(plain, grids[i])
		}
	}
	for _, g := range grids {
		if s := &g.settings; s.definition.Experts == SeveralExperts && s.experts == nil {
			s.experts, err = singles(plain)
			if len(plain) == 0 {
				s.experts, err = c.Parse(Default)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return grids, nil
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
				switch d, _ := c.Find(name); {
				case d.NeedsCash:
				case d.Experts == SeveralExperts:
					add(name + "(" + defaultGroup + ")") // or it would run all the rest again
				case d.Experts == OneExpert:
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

func (c *Catalogue) parseGrid(text string, depth int) (*grid, error) {
	parts, malformed := syntax.Parse(text)
	d, unknown := c.Lookup(parts.Name)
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
	g := &grid{text: text, pieces: parts.Pieces, settings: defaultSettings(d)}
	if parts.HasExperts {
		g.settings.experts, err = c.parseExperts(parts.Experts, depth)
		if err != nil {
			return nil, err
		}
	}
	switch {
	case d.Experts == OneExpert && len(g.settings.experts) != 1:
		return nil, fmt.Errorf("%q: %s takes one strategy in parentheses, as in %[2]s(%s)", text, d.Name, usualExpert)
	case d.NeedsCash && c.NoCash:
		return nil, fmt.Errorf("%q: %w", text, errNoCash)
	}
	for piece := 1; piece < len(g.pieces); piece++ {
		if err := g.set(piece); err != nil {
			return nil, fmt.Errorf("%q: %w", text, err)
		}
	}
	return g, nil
}

func (c *Catalogue) parseExperts(list string, depth int) ([]Spec, error) {
	parts, _ := syntax.Split(list) // parseGrids reports the error
	if slices.ContainsFunc(parts, IsHindsight) {
		return nil, fmt.Errorf("%q: a hindsight benchmark cannot be an expert, since it looks ahead", list)
	}
	grids, err := c.parseGrids([]string{list}, depth+1)
	if err != nil {
		return nil, err
	}
	return singles(grids)
}

package strategies

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/strategies/syntax"
)

// parseSignals reads the list in the parentheses of a rule or a signal, into its grid.
func (p parser) parseSignals(g *grid, list string, depth int) error {
	d := g.settings.definition
	texts, err := syntax.Split(list)
	switch {
	case err != nil:
		return err
	case d.Experts == OneSignal && len(texts) != 1:
		return fmt.Errorf("%q: %s takes one signal in parentheses, as in %[2]s(past-return); blend and learn make one of several",
			g.text, d.Name)
	case len(texts) == 0:
		return fmt.Errorf("%q: %s takes signals in parentheses, as in %[2]s(past-return,-past-volatility)", g.text, d.Name)
	}
	for _, typed := range texts {
		part, err := p.parseSignal(typed, depth+1)
		if err != nil {
			return err
		}
		g.addSignal(part)
	}
	return nil
}

// parseSignal reads a name, -S, or name(S1,S2):key=value.
func (p parser) parseSignal(typed string, depth int) (*grid, error) {
	const deepest = 12
	if depth > deepest {
		return nil, fmt.Errorf("signals are nested more than %d deep", deepest)
	}
	if rest, negated := strings.CutPrefix(typed, "-"); negated {
		part, err := p.parseSignal(strings.TrimSpace(rest), depth+1)
		if err != nil {
			return nil, err
		}
		g := &grid{text: typed, pieces: []string{typed}, settings: defaultSettings(negation())}
		g.addSignal(part)
		return g, nil
	}
	parts, malformed := syntax.Parse(typed)
	d, unknown := p.lookupSignal(parts.Name)
	if err := cmp.Or(unknown, malformed); err != nil {
		return nil, err
	}
	g := &grid{text: typed, pieces: parts.Pieces, settings: defaultSettings(d)}
	if d.isOwn && len(parts.Pieces) > 1 {
		return nil, fmt.Errorf("%q: a signal from a file takes no parameters; options such as lag follow the file's path", typed)
	}
	if d.Experts.takesSignals() {
		if err := p.parseSignals(g, parts.Experts, depth); err != nil {
			return nil, err
		}
	} else if parts.HasExperts {
		return nil, fmt.Errorf("%q: %s takes nothing in parentheses; write parameters as %[2]s:key=value", typed, d.Name)
	}
	return g, p.setParameters(g, depth)
}

func (c *Catalogue) lookupSignal(name string) (*Definition, error) {
	builtin, known := Signals(), slices.Clone(c.signals)
	for i, d := range builtin {
		if strings.EqualFold(d.Name, name) {
			return &builtin[i], nil
		}
		known = append(known, d.Name)
	}
	switch i := text.IndexFold(c.signals, name); {
	case i >= 0:
		return givenSignal(c.signals[i]), nil
	case name == "":
		return nil, errors.New("a signal has no name")
	case !c.knowsSignals:
		return givenSignal(name), nil
	}
	return nil, fmt.Errorf("unknown signal %q%s; there are %s, and --signal adds those of a file",
		name, syntax.Suggest(name, known), strings.Join(known, ", "))
}

// setParameters reads the key=value pieces of a spec.
func (p parser) setParameters(g *grid, depth int) error {
	for piece := 1; piece < len(g.pieces); piece++ {
		if err := g.set(piece); err != nil {
			return fmt.Errorf("%q: %w", g.text, err)
		}
	}
	for i, parameter := range g.settings.definition.Parameters {
		if value := g.settings.values[i]; parameter.isSignal && value.given {
			named, err := p.parseSignal(value.text, depth+1)
			if err != nil {
				return fmt.Errorf("%q: %s: %w", g.text, parameter.Name, err)
			}
			single, err := singles([]*grid{named})
			if err != nil {
				return err
			}
			g.settings.signals = append(g.settings.signals, single...)
		}
	}
	return nil
}

package strategies

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/strategies/syntax"
)

// A Parameter is one of a strategy's inputs. Make one with [Number], [Positive], [Integer], [Choice] or [Text].
type Parameter struct {
	Name, Meaning string
	// Default is the value as it would be typed. It is empty where the strategy works one out.
	Default string
	// Choices lists the valid words, for a parameter that is not a number.
	Choices []string
	// Min and Max are a number's range. OpenMin and OpenMax exclude an end, and Whole allows only whole numbers.
	Min, Max                float64
	OpenMin, OpenMax, Whole bool

	checkText func(string) error
	form      string
	// untyped marks a parameter that may be a number or a word.
	untyped bool
	// isSignal marks a parameter whose value is a signal.
	isSignal bool
}

// huge limits parameters that are unbounded in theory, so that products of them stay finite.
const huge = 1e12

// Number declares a number from least to most.
func Number(name string, standard, least, most float64, meaning string) Parameter {
	return Parameter{Name: name, Meaning: meaning, Default: syntax.FormatNumber(standard), Min: least, Max: most}
}

// Positive declares a number above zero.
func Positive(name string, standard float64, meaning string) Parameter {
	return Number(name, standard, 1/huge, huge, meaning)
}

// Integer declares a whole number from least to most.
func Integer(name string, standard, least, most int, meaning string) Parameter {
	p := Number(name, float64(standard), float64(least), float64(most), meaning)
	p.Whole = true
	return p
}

// Choice declares one of some words. The first is the default.
func Choice(name, meaning string, choices ...string) Parameter {
	return Parameter{Name: name, Meaning: meaning, Default: choices[0], Choices: choices}
}

// Text declares a value of the given form, which check accepts. It has no default, and cannot be swept.
func Text(name, meaning, form string, check func(string) error) Parameter {
	return Parameter{Name: name, Meaning: meaning, form: form, checkText: check}
}

// Optional removes the default.
func (p Parameter) Optional() Parameter {
	p.Default = ""
	return p
}

// ExcludeMin opens the range at its lower end.
func (p Parameter) ExcludeMin() Parameter {
	p.OpenMin = true
	return p
}

// ExcludeMax opens the range at its upper end.
func (p Parameter) ExcludeMax() Parameter {
	p.OpenMax = true
	return p
}

// Range describes the valid values.
func (p Parameter) Range() string {
	switch {
	case p.checkText != nil || p.untyped:
		return p.form
	case p.Choices != nil:
		return "one of " + strings.Join(p.Choices, ", ")
	}
	kind, from, to := "a number", "from", "to"
	if p.Whole {
		kind = "a whole number"
	}
	if p.OpenMin {
		from, to = "above", "up to"
	}
	if p.OpenMax {
		to = "and under"
	}
	return strings.Join([]string{kind, from, syntax.FormatNumber(p.Min), to, syntax.FormatNumber(p.Max)}, " ")
}

// A value is what a parameter is set to.
type value struct {
	text   string
	number float64
	given  bool
}

func (p Parameter) parse(text string) (value, error) {
	v := value{text: text, given: true}
	var valid bool
	switch {
	case p.checkText != nil:
		if err := p.checkText(text); err != nil {
			return v, fmt.Errorf("%s: %w", p.Name, err)
		}
		valid = true
	case p.untyped:
		v.number, _ = strconv.ParseFloat(text, 64) // 0 for a word
		valid = text != ""
	case p.Choices != nil:
		v.text = strings.ToLower(text)
		valid = slices.Contains(p.Choices, v.text)
	default:
		x, err := strconv.ParseFloat(text, 64)
		v.number = x
		valid = err == nil && x >= p.Min && x <= p.Max && (!p.Whole || x == math.Trunc(x)) &&
			(!p.OpenMin || x != p.Min) && (!p.OpenMax || x != p.Max)
	}
	if !valid {
		return v, fmt.Errorf("%s is %q; it must be %s", p.Name, text, p.Range())
	}
	return v, nil
}

// parseAxis reads several values.
func (p Parameter) parseAxis(text string) (syntax.Axis, error) {
	if p.Choices != nil && strings.Contains(text, "..") {
		return syntax.Axis{}, fmt.Errorf("%s has no ranges; list its values as %s", p.Name, strings.Join(p.Choices, "/"))
	}
	if p.untyped && strings.Contains(text, "..") {
		p = Number(p.Name, 0, -huge, huge, "")
	}
	return syntax.ParseAxis(p.Name, text, p.Whole, func(item string) (float64, error) {
		v, err := p.parse(item)
		return v.number, err
	})
}

// Settings holds a value for each of a strategy's parameters. Asking for one that it has not declared panics.
type Settings struct {
	definition *Definition
	values     []value
	experts    []Spec
	signals    []Spec // those in its parentheses, and then those that its parameters name
	isBare     bool   // it takes experts, and its spec names none
}

func defaultSettings(d *Definition) Settings {
	s := Settings{definition: d, values: make([]value, len(d.Parameters))}
	for i, p := range d.Parameters {
		number, _ := strconv.ParseFloat(p.Default, 64) // 0 for a word, or for no default
		s.values[i] = value{text: p.Default, number: number}
	}
	return s
}

// withParametersOf returns a copy that also declares the keys of some key=value pieces.
func (d Definition) withParametersOf(pieces []string) *Definition {
	d.Parameters = slices.Clip(d.Parameters)
	for _, piece := range pieces {
		key, _, _ := strings.Cut(piece, "=")
		key = strings.TrimSpace(key)
		if key != "" && d.parameter(key) < 0 {
			d.Parameters = append(d.Parameters, Parameter{Name: key, form: "a number or a word", untyped: true})
		}
	}
	return &d
}

func (d *Definition) parameter(name string) int {
	return slices.IndexFunc(d.Parameters, func(p Parameter) bool { return strings.EqualFold(p.Name, name) })
}

func (s Settings) value(name string) value {
	i := s.definition.parameter(name)
	if i < 0 {
		panic(fmt.Sprintf("strategy %s has no parameter %s", s.definition.Name, name))
	}
	return s.values[i]
}

// Number returns a number's value.
func (s Settings) Number(name string) float64 { return s.value(name).number }

// Integer returns a whole number's value.
func (s Settings) Integer(name string) int { return int(s.value(name).number) }

// Text returns any parameter's value as text. It is empty if there is neither a value nor a default.
func (s Settings) Text(name string) string { return s.value(name).text }

// All yields each parameter's name and text, but for those that have neither a value nor a default.
func (s Settings) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for i, v := range s.values {
			if v.text != "" && !yield(s.definition.Parameters[i].Name, v.text) {
				return
			}
		}
	}
}

// Given reports whether the spec set a parameter.
func (s Settings) Given(name string) bool { return s.value(name).given }

// Experts returns the strategies that this one combines.
func (s Settings) Experts() []engine.Entry { return entries(s.experts) }

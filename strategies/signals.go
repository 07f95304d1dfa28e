package strategies

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/backtest/engine"
	"example.com/backtest/strategies/signal"
)

// A scoresFunc makes a signal from those in its parentheses.
type scoresFunc func(f *signal.Feed, parts []signal.Func, s Settings) (signal.Func, error)

// Signals returns the built-in signals, which specs name in the parentheses of a rule such as top.
func Signals() []Definition {
	return family("signals", []Definition{{
		Name: "past-return", Summary: "the compounded return of a window, leaving out its newest periods",
		Paper: "Jegadeesh and Titman 1993",
		Parameters: []Parameter{
			Integer("window", 252, 1, longestWindow, "the periods that it looks back; the default is a year"),
			Integer("skip", 21, 0, longestWindow, "the newest of them, which it leaves out; the default is a month"),
		},
		scores: func(f *signal.Feed, _ []signal.Func, s Settings) (signal.Func, error) {
			window, skip := max(s.periods("window", f.Universe), 1), s.periods("skip", f.Universe)
			if skip >= window {
				return nil, fmt.Errorf("past-return would skip %d of a window of %d periods; give a lower skip, such as skip=0",
					skip, window)
			}
			return f.PastReturn(window, skip), nil
		},
	}, {
		Name: "past-volatility", Summary: "the sample standard deviation of a window's returns",
		Parameters: []Parameter{Integer("window", 60, 2, longestWindow, "the periods that it looks back; the default is 60 trading days")},
		scores: func(f *signal.Feed, _ []signal.Func, s Settings) (signal.Func, error) {
			return f.PastVolatility(max(s.periods("window", f.Universe), 2)), nil
		},
	}, {
		Name: "neutral", Summary: "a signal less its mean over the asset's group", Experts: OneSignal,
		scores: func(f *signal.Feed, parts []signal.Func, _ Settings) (signal.Func, error) { return f.Neutral(parts[0]) },
	}, {
		Name: "blend", Summary: "the mean of several signals' centred ranks", Experts: SeveralSignals,
		scores: func(f *signal.Feed, parts []signal.Func, _ Settings) (signal.Func, error) {
			return f.Blend(parts...), nil
		},
	}, {
		Name: learnName, Summary: "several signals' centred ranks, with weights that are learnt online", Experts: SeveralSignals,
		Parameters: []Parameter{Number("ridge", 1, 1e-6, huge, "how strongly the weights are drawn toward 0")},
		scores: func(f *signal.Feed, parts []signal.Func, s Settings) (signal.Func, error) {
			return f.Learn(s.Number("ridge"), parts...), nil
		},
	}})
}

const learnName = "learn"

// length returns a number of periods that was given, or else its default, which is for daily data, scaled to the market's year.
func (s Settings) length(name string, u *engine.Universe) float64 {
	const tradingDays = 252
	if s.Given(name) || math.Abs(u.PeriodsPerYear()-tradingDays) <= 12 {
		return s.Number(name)
	}
	return min(s.Number(name)*u.PeriodsPerYear()/tradingDays, math.MaxInt32)
}

// periods is length as a whole number.
func (s Settings) periods(name string, u *engine.Universe) int {
	return int(math.Round(s.length(name, u)))
}

// negation is the definition of -S.
func negation() *Definition {
	return &Definition{Name: "-", scores: func(_ *signal.Feed, parts []signal.Func, _ Settings) (signal.Func, error) {
		return signal.Negated(parts[0]), nil
	}}
}

// givenSignal is the definition of a signal that the user gave to the run.
func givenSignal(name string) *Definition {
	return &Definition{Name: name, isOwn: true, scores: func(f *signal.Feed, _ []signal.Func, _ Settings) (signal.Func, error) {
		if !slices.Contains(f.Universe.Signals(), name) {
			return nil, fmt.Errorf("the market has no signal %q", name)
		}
		return f.Given(name), nil
	}}
}

// signalParameter declares a parameter whose value is a signal.
func signalParameter(name, meaning string) Parameter {
	p := Text(name, meaning, "the name of a signal", func(string) error { return nil })
	p.isSignal = true
	return p
}

func startSignals(f *signal.Feed, specs []Spec) (all []signal.Func, err error) {
	for _, spec := range specs {
		scores, err := spec.Scores(f)
		if err != nil {
			return nil, err
		}
		all = append(all, scores)
	}
	return all, nil
}

// Scores starts the signal that the spec stands for, which must be one of [Spec.Signals].
func (s Spec) Scores(f *signal.Feed) (signal.Func, error) {
	parts, err := startSignals(f, s.Settings.signals)
	if err != nil {
		return nil, err
	}
	return s.Definition.scores(f, parts, s.Settings)
}

// Signals returns the signals that the strategy or its experts rank by and, among all that they use, the ones that are
// learnt or that the user gave. A signal may be there more than once.
func (s Spec) Signals() (signals []Spec) {
	for _, expert := range s.Settings.experts {
		signals = append(signals, expert.Signals()...)
	}
	if s.Definition.Experts != OneSignal {
		return signals
	}
	return slices.Concat(signals, s.Settings.signals[:1], s.notableParts())
}

func (s Spec) notableParts() (parts []Spec) {
	for _, part := range s.Settings.signals {
		if part.Definition.isOwn || part.Definition.Name == learnName {
			parts = append(parts, part)
		}
		parts = append(parts, part.notableParts()...)
	}
	return parts
}

// LearntFrom returns the texts of the signals that a learnt signal weighs, or nil for any other.
func (s Spec) LearntFrom() (texts []string) {
	if s.Definition.isOwn || s.Definition.Name != learnName {
		return nil
	}
	for _, part := range s.Settings.signals {
		texts = append(texts, part.Text)
	}
	return texts
}

// GivenSignal returns the spec of a signal that the user gave to the run.
func GivenSignal(name string) Spec {
	d := givenSignal(name)
	return Spec{Label: name, Text: name, Definition: d, Settings: defaultSettings(d)}
}

// SetSignals tells the catalogue which signals the user has given. Until it is called, specs may name any.
func (c *Catalogue) SetSignals(names []string) error {
	for _, name := range names {
		if slices.ContainsFunc(Signals(), func(d Definition) bool { return strings.EqualFold(d.Name, name) }) {
			return fmt.Errorf("%s is the name of a built-in signal; give yours another, as in other=FILE", name)
		}
	}
	c.signals, c.knowsSignals = names, true
	return nil
}

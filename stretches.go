package backtest

import (
	"errors"
	"slices"
	"strings"

	"example.com/backtest/internal/text"
	"example.com/backtest/option"
	"example.com/backtest/reports/runreport"
)

// splitWindow reads NAME=FROM..TO. Without a name, the range is the name.
func splitWindow(typed string) (name, from, to string, err error) {
	name, span, named := strings.Cut(typed, "=")
	if !named {
		span = name
	}
	from, to, isRange := strings.Cut(span, "..")
	if !isRange {
		to = from
	}
	if name = strings.TrimSpace(name); name == "" || strings.TrimSpace(span) == "" {
		err = errors.New("write a name and a range, as in crisis=2007-10..2009-03")
	}
	return name, from, to, err
}

func parseWindow(typed string) (string, error) {
	_, _, _, err := splitWindow(typed)
	return typed, err
}

// stretches finds the named stretches among the scored periods.
func (j *job) stretches() (windows []runreport.Window, err error) {
	for _, typed := range j.Window {
		name, from, to, _ := splitWindow(typed) // the flag has checked it
		first, last, err := j.market.ClosesAround(from, to, j.DateFormat)
		switch first = max(first, j.rules.ScoreFrom); {
		case err != nil:
			return nil, err
		case first >= last:
			return nil, option.Invalid("Window", "{Window} %s holds none of the scored periods", text.Quote(typed))
		case slices.ContainsFunc(windows, func(w runreport.Window) bool { return w.Name == name }):
			return nil, option.Invalid("Window", "{Window}: two are named %s", text.Quote(name))
		}
		windows = append(windows, runreport.Window{Name: name, From: first, To: last})
	}
	return windows, nil
}

package external

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"time"

	"example.com/backtest/engine"
	"example.com/backtest/internal/shortest"
	"example.com/backtest/internal/vec"
	"example.com/backtest/option"
	"example.com/backtest/strategies"
)

// A Program is a strategy in any language. It is started once, without a shell. At each close it reads
// a line of JSON, and answers with a line that holds an array of weights, or null for no trade.
type Program struct {
	Label string
	// Command is the program and its arguments.
	Command []string
	// Timeout is how long it may take over one answer.
	Timeout time.Duration
}

// Plain declares the program under its label, without parameters. It and its children are killed when ctx ends.
func (p Program) Plain(ctx context.Context) strategies.Definition {
	start := func(u *engine.Universe, _ strategies.Settings) (engine.Strategy, error) { return p.start(ctx, u, nil) }
	return strategies.Definition{Name: p.Label, Summary: ownSummary, New: start}
}

// Definition is like Plain, but takes whatever parameters a spec gives it.
func (p Program) Definition(ctx context.Context) strategies.Definition {
	return define(p.Label, func(u *engine.Universe, parameters json.RawMessage) (engine.Strategy, error) {
		return p.start(ctx, u, parameters)
	})
}

func (p Program) start(ctx context.Context, u *engine.Universe, parameters json.RawMessage) (engine.Strategy, error) {
	child, err := start(ctx, p.Command, p.Timeout)
	if err != nil {
		return nil, err
	}
	s := &conversation{process: child, universe: u, parameters: parameters}
	for _, name := range u.Signals() {
		encoded, _ := json.Marshal(name) // strings always encode
		s.signals = append(s.signals, signalName{name, encoded})
	}
	u.OnChange(func() { s.assets = nil })
	return s, nil
}

type conversation struct {
	*process
	universe   *engine.Universe
	assets     json.RawMessage
	parameters json.RawMessage // nil once they are sent
	signals    []signalName
	line       []byte
	failed     bool
}

type signalName struct {
	name    string
	encoded json.RawMessage
}

func (*conversation) Observe(*engine.Period) {}

func (s *conversation) Target(c *engine.Close) ([]float64, error) {
	answer, err := s.ask(s.question(c))
	var weights []float64
	if err == nil {
		weights, err = parseAnswer(answer)
	}
	if weights != nil {
		err = admit(weights, s.universe)
	}
	if err != nil {
		s.failed = true
		return nil, s.fail(err)
	}
	return weights, nil
}

// Close ends the program. An answer left over means that those before it were taken for the wrong closes.
func (s *conversation) Close() error {
	if s.failed {
		return nil
	}
	if line := bytes.TrimSpace(s.remainder()); string(line) == "null" || bytes.HasPrefix(line, []byte("[")) && json.Valid(line) {
		return s.fail(errors.New("answered more often than it was asked, so its answers were out of step; " +
			"write one line for each line read"))
	}
	s.stop(grace)
	s.universe.AddTime(s.command.ProcessState.UserTime() + s.command.ProcessState.SystemTime())
	if state := s.command.ProcessState; !state.Success() && !s.killed.Load() {
		return s.fail(fmt.Errorf("the program failed after its last answer (%v)", state))
	}
	return nil
}

// question reuses one buffer, and the encoded names, from close to close.
func (s *conversation) question(c *engine.Close) []byte {
	if s.assets == nil {
		s.assets = encodeAssets(s.universe)
	}
	date := "null"
	if text := c.Date(); text != "" {
		date = strconv.Quote(text)
	}
	line := fmt.Appendf(s.line[:0], `{"period":%d,"date":%s,"assets":%s,"relatives":`, c.Number, date, []byte(s.assets))
	line = appendArray(line, c.Past(1))
	line = appendArray(append(line, `,"held":`...), c.Held())
	if s.universe.HasVolumes() {
		line = appendArray(append(line, `,"volumes":`...), c.Volumes())
	}
	if s.signals != nil {
		separator := `,"signals":{`
		for _, signal := range s.signals {
			line = appendArray(append(append(append(line, separator...), signal.encoded...), ':'), c.Signal(signal.name))
			separator = ","
		}
		line = append(line, '}')
	}
	if s.parameters != nil {
		line = append(append(line, `,"parameters":`...), s.parameters...)
		s.parameters = nil
	}
	line = append(line, "}\n"...)
	s.line = line
	return line
}

func encodeAssets(u *engine.Universe) json.RawMessage {
	names := make([]string, u.Size())
	for i := range names {
		names[i] = u.Name(i)
	}
	encoded, _ := json.Marshal(names) // strings always encode
	return encoded
}

func appendArray(dst []byte, values []float64) []byte {
	if len(values) == 0 {
		return append(dst, "null"...)
	}
	separator := byte('[')
	for _, v := range values {
		dst = append(dst, separator)
		separator = ','
		if math.IsNaN(v) {
			dst = append(dst, "null"...)
		} else {
			dst = shortest.Append(dst, v)
		}
	}
	return append(dst, ']')
}

// notFinite matches an array that has a NaN or an infinity, as Python, R, Julia and C print them.
var notFinite = regexp.MustCompile(`(?i)^\s*\[(?:[^\]]*,)?\s*"?([+-]?(?:nan|inf|infinity))"?\s*[,\]]`)

// parseAnswer returns the weights, or nil for no trade.
func parseAnswer(answer []byte) ([]float64, error) {
	var weights []float64
	// encoding/json would take a null among the numbers for 0.
	if err := json.Unmarshal(answer, &weights); err != nil || weights != nil && bytes.Contains(answer, []byte("null")) {
		if word := notFinite.FindSubmatch(answer); word != nil {
			return nil, fmt.Errorf("%w: a weight is %s", engine.ErrArithmetic, word[1])
		}
		return nil, fmt.Errorf("answered %.60q, which is not an array of numbers or null; print anything else to standard error", answer)
	}
	return weights, nil
}

// admit checks that an answer has the run's exposure, apart from rounding, and removes that rounding.
func admit(weights []float64, u *engine.Universe) error {
	if len(weights) != u.Size() {
		return fmt.Errorf("answered with %d weights for %d assets", len(weights), u.Size())
	}
	if err := engine.CheckFinite(weights); err != nil {
		return err
	}
	if u.Signed() == nil {
		return normalize(weights, u.Cash() >= 0)
	}
	return u.AdmitSigned(weights, rounding(weights))
}

// rounding returns the most that a sum of weights can be off if each was printed to four decimals, as R does.
func rounding(weights []float64) float64 { return min(5e-5*float64(len(weights)), 0.01) }

// normalize is admit for a long-only run.
func normalize(weights []float64, mayHoldCash bool) error {
	sum, least, _ := vec.Range(weights)
	if least <= -engine.Rounding {
		return option.Errorf("answered with the negative weight %g; to sell short, give "+engine.ExposureOf(weights).Flags(), least)
	}
	isWhole := math.Abs(sum-1) <= rounding(weights)
	if mayHoldCash && weights[len(weights)-1] == 0 && sum < 1-engine.Rounding { // the last is CASH
		isWhole = false
	}
	switch {
	case isWhole || mayHoldCash && sum < 1:
	case sum < 1:
		return option.Errorf("answered with weights that sum to %g, not 1; correct them, or give {Cash} to hold any rest as cash", sum)
	default:
		if !(sum <= engine.MaxExposure) {
			return fmt.Errorf("answered with weights that sum to %g, not 1", sum)
		}
		return option.Errorf("answered with weights that sum to %g, not 1; to borrow, give "+engine.ExposureOf(weights).Flags(), sum)
	}
	for i, weight := range weights {
		weights[i] = max(weight, 0)
	}
	if isWhole {
		sum = vec.Sum(weights)
		vec.Scale(weights, weights, 1/sum)
	}
	return nil
}

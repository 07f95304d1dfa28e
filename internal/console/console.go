// Package console writes notes, timings, progress and errors to standard error.
package console

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/term"

	"example.com/backtest/internal/text"
)

// A Console writes plain lines or JSON lines.
type Console struct {
	log      zerolog.Logger
	terminal io.Writer // nil unless progress may be drawn
}

// New returns a console on a writer, which may be nil.
func New(w io.Writer, quiet, verbose, json bool) (c Console) {
	w = cmp.Or(w, io.Discard)
	level := zerolog.InfoLevel
	if quiet {
		level = zerolog.ErrorLevel
	} else if verbose {
		level = zerolog.DebugLevel
	}
	if json {
		return Console{log: zerolog.New(w).Level(level).With().Timestamp().Logger()}
	}
	if !quiet && isTerminal(w) {
		c.terminal = w
	}
	c.log = zerolog.New(io.Discard).Level(level).Hook(zerolog.HookFunc(func(_ *zerolog.Event, level zerolog.Level, message string) {
		if level == zerolog.ErrorLevel {
			message = "backtest: " + message
		}
		fmt.Fprintln(w, text.Printable(message))
	}))
	return c
}

// Note writes some lines.
func (c Console) Note(lines ...string) {
	for _, line := range lines {
		c.log.Info().Msg(line)
	}
}

// Error writes a message on one line.
func (c Console) Error(message string) { c.log.Error().Msg(strings.Join(strings.Fields(message), " ")) }

// Timed returns a function that logs the time since now.
func (c Console) Timed(step string) func() {
	began := time.Now()
	return func() { c.log.Debug().Msgf("%s took %v", step, time.Since(began).Round(time.Microsecond)) }
}

// HasColor reports whether text for a writer may be styled.
func HasColor(w io.Writer) bool { return isTerminal(w) && os.Getenv("NO_COLOR") == "" }

func isTerminal(w io.Writer) bool {
	if gate, ok := w.(*Gate); ok {
		w = gate.w
	}
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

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
	log zerolog.Logger
	// show is nil unless progress may be shown. It replaces the last line of progress, and "" clears it.
	show func(line string)
}

// WithDisplay is standard error for a program that shows progress in a place of its own.
type WithDisplay struct {
	io.Writer
	Show func(line string)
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
	if display, ok := ungated(w).(WithDisplay); ok && !quiet {
		c.show = display.Show
	} else if !quiet && !json && isTerminal(w) {
		c.show = func(line string) { fmt.Fprint(w, clearLine, line) }
	}
	if json {
		c.log = zerolog.New(w).Level(level).With().Timestamp().Logger()
		return c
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

func ungated(w io.Writer) io.Writer {
	if gate, ok := w.(*Gate); ok {
		return gate.w
	}
	return w
}

func isTerminal(w io.Writer) bool {
	file, ok := ungated(w).(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

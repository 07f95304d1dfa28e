package external

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/backtest/option"
)

const (
	longestAnswer = 16 << 20
	keptErrors    = 1000 // bytes from the end of a program's error output
	// grace is how long a program has to exit by itself once its input has ended.
	grace = 2 * time.Second
)

// A process is a running program that answers each line with a line.
type process struct {
	ctx           context.Context
	command       *exec.Cmd
	input, output *os.File
	answers       *bufio.Scanner
	errors        tail
	timeout       time.Duration
	timer         *time.Timer
	late          atomic.Bool
	exited        chan struct{}
	killGroup     func()
	killed        atomic.Bool
}

func start(ctx context.Context, command []string, timeout time.Duration) (_ *process, err error) {
	p := &process{ctx: ctx, command: exec.CommandContext(ctx, command[0], command[1:]...), timeout: timeout, exited: make(chan struct{})}
	// The pipes of package exec would close when the program exits, even if its last answer had not been read.
	theirInput, input, inputErr := os.Pipe()
	output, theirOutput, outputErr := os.Pipe()
	p.input, p.output = input, output
	p.command.Stdin, p.command.Stdout, p.command.Stderr = theirInput, theirOutput, &p.errors
	p.command.Cancel = p.kill
	p.command.WaitDelay = 200 * time.Millisecond
	killGroup, groupErr := isolate(p.command)
	p.killGroup = sync.OnceFunc(killGroup)
	err = errors.Join(inputErr, outputErr, groupErr)
	if err == nil {
		err = p.command.Start()
	}
	_ = theirInput.Close()
	_ = theirOutput.Close()
	if err != nil {
		p.closePipes()
		if groupErr == nil {
			p.killGroup()
		}
		return nil, fmt.Errorf("cannot start the program: %w", err)
	}
	go func() {
		_ = p.command.Wait() // ProcessState has the outcome
		p.killGroup()
		close(p.exited)
	}()
	p.answers = bufio.NewScanner(output)
	p.answers.Buffer(nil, longestAnswer)
	p.timer = time.AfterFunc(math.MaxInt64, func() {
		p.late.Store(true)
		_ = p.kill()
	})
	return p, nil
}

func (p *process) closePipes() { _, _ = p.input.Close(), p.output.Close() }

// kill also closes the pipes, which a child that has left the group could keep open.
func (p *process) kill() error {
	p.killed.Store(true)
	p.killGroup()
	p.closePipes()
	return nil
}

// ask sends a line and returns the answer, which lasts until the next call.
func (p *process) ask(line []byte) ([]byte, error) {
	p.timer.Reset(p.timeout)
	defer p.timer.Stop()
	_, _ = p.input.Write(line) // if it has stopped reading, its answer or its exit says more
	if p.answers.Scan() && !p.late.Load() {
		return p.answers.Bytes(), nil
	}
	switch {
	case p.ctx.Err() != nil:
		return nil, p.ctx.Err()
	case p.late.Load():
		return nil, option.Errorf("no answer in %v; flush the output after each line, or raise {ExecTimeout}", p.timeout)
	case errors.Is(p.answers.Err(), bufio.ErrTooLong):
		return nil, fmt.Errorf("the answer is over %d MB long", longestAnswer>>20)
	}
	p.stop(grace)
	return nil, fmt.Errorf("the program ended without an answer (%v)", p.command.ProcessState)
}

// fail stops the program, and adds what it has written to standard error.
func (p *process) fail(err error) error {
	p.stop(0)
	if said := strings.TrimSpace(string(p.errors)); said != "" {
		return fmt.Errorf("%w; its error output: %s", err, strings.Join(strings.Fields(strings.ReplaceAll(said, "\n", " | ")), " "))
	}
	return err
}

func (p *process) stop(patience time.Duration) {
	_ = p.input.Close()
	select {
	case <-p.exited:
	case <-time.After(patience):
		_ = p.kill()
		<-p.exited
	}
	p.closePipes()
}

// remainder ends the program's input, and returns the next line that it writes before it exits or is killed.
func (p *process) remainder() (line []byte) {
	_ = p.input.Close()
	p.timer.Reset(grace)
	defer p.timer.Stop()
	if p.answers.Scan() {
		line = p.answers.Bytes()
	}
	return line
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(b []byte) (int, error) {
	*t = append(*t, b...)
	*t = (*t)[max(len(*t)-keptErrors, 0):]
	return len(b), nil
}

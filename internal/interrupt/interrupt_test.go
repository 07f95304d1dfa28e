package interrupt

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestWorkThatIgnoresItsContextIsLeftBehindAndPrintsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var printed strings.Builder
	effects := NewEffects(&printed, &printed)
	resume, finished := make(chan struct{}), make(chan struct{})
	_, err := Await(ctx, effects, func() (*int, error) {
		defer close(finished)
		fmt.Fprint(effects.Stdout, "before")
		cancel()
		<-resume
		fmt.Fprint(effects.Stdout, "after")
		fmt.Fprint(effects.Stderr, "after")
		return new(1), nil
	})
	close(resume)
	<-finished
	if !errors.Is(err, context.Canceled) || err.Error() != "interrupted; nothing was written" || printed.String() != "before" {
		t.Errorf("got the error %v, and the output %q", err, &printed)
	}
}

func TestAnErrorWithoutCancellationIsPassedOn(t *testing.T) {
	failure := errors.New("failure")
	_, err := Await(t.Context(), NewEffects(nil, nil), func() (*int, error) { return nil, failure })
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}

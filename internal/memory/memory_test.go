package memory

import (
	"context"
	"errors"
	"math"
	"runtime"
	"runtime/debug"
	"testing"
)

const mb = 1e6

// inContainer stands in for a container that has so many bytes left.
func inContainer(t *testing.T, left float64) {
	debug.FreeOSMemory()
	original := total
	total = func() float64 { return 1e9 }
	limit := 1e9 - readHeap().room().large + left
	total = func() float64 { return limit }
	t.Cleanup(func() { total = original })
}

func TestOnlyWhatDoesNotFitIsRefused(t *testing.T) {
	if Check(1<<50) == nil || CheckAlone(Need{Bytes: math.MaxFloat64}) == nil {
		t.Error("a petabyte was granted")
	}
	inContainer(t, 100*mb)
	if fits, over := Check(90*mb), Check(110*mb); fits != nil || over == nil {
		t.Errorf("got %v and %v", fits, over)
	}
	held := make([]byte, 50*mb)
	if Check(90*mb) == nil {
		t.Error("what is held was not counted")
	}
	runtime.KeepAlive(held)
	if err := Check(90 * mb); err != nil {
		t.Errorf("garbage was counted: %v", err)
	}
}

func TestNeedsThatDoNotFitTogetherTakeTurns(t *testing.T) {
	inContainer(t, 100*mb)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	within, release, err := Reserve(t.Context(), Need{Bytes: 60 * mb})
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := Reserve(cancelled, Need{Bytes: 60 * mb}); !errors.Is(err, context.Canceled) {
		t.Errorf("a second need did not wait: %v", err)
	}
	for ctx, bytes := range map[context.Context]float64{cancelled: 30 * mb, within: 60 * mb} {
		_, release, err := Reserve(ctx, Need{Bytes: bytes})
		if err != nil {
			t.Fatal(err)
		}
		release()
	}
	released, _ := tryReserve(Need{Bytes: 60 * mb})
	release()
	<-released
	if _, release, err = Reserve(cancelled, Need{Bytes: 60 * mb}); err != nil {
		t.Fatal(err)
	}
	release()
	if _, _, err := Reserve(cancelled, Need{Bytes: 110 * mb}); !errors.As(err, new(Shortage)) {
		t.Errorf("a need that can never fit got %v", err)
	}
}

package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestEveryTaskRunsOnce(t *testing.T) {
	runs := make([]int, 1000)
	Each(len(runs), func(i int) { runs[i]++ })
	if slices.Min(runs) != 1 || slices.Max(runs) != 1 {
		t.Error(runs)
	}
}

func TestAnErrorStopsTheRest(t *testing.T) {
	failure := errors.New("failure")
	err := For(t.Context(), 1<<30, func(ctx context.Context, _, i int) error {
		if i == 0 {
			return failure
		}
		<-ctx.Done()
		return nil
	})
	if !errors.Is(err, failure) {
		t.Error(err)
	}
}

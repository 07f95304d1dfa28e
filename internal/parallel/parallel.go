// Package parallel spreads a loop over the cores. GOMAXPROCS is the one budget of workers.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Workers returns the most tasks that [For] runs at once.
func Workers() int { return runtime.GOMAXPROCS(0) }

// For starts tasks 0 to count-1 in order, and waits for them. A task's worker, which is below [Workers],
// runs one task at a time, and so may index scratch space. The first error cancels the rest and is returned.
func For(ctx context.Context, count int, task func(ctx context.Context, worker, i int) error) error {
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for worker := range min(Workers(), count) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := task(ctx, worker, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// Parts cuts a quick loop over 0..count-1 into at most [Workers] parts, fewer if it is short, and runs them at once.
func Parts(count int, task func(part, from, to int)) {
	const least = 1 << 16
	if parts := min(Workers(), count/least); parts > 1 {
		Each(parts, func(part int) { task(part, part*count/parts, (part+1)*count/parts) })
	} else {
		task(0, 0, count)
	}
}

// Each is [For] for tasks that cannot fail.
func Each(count int, task func(i int)) {
	_ = For(context.Background(), count, func(_ context.Context, _, i int) error {
		task(i)
		return nil
	})
}

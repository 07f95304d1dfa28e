package main

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// showProgress draws, on a terminal, how far done has got toward total, until the function that it
// returns is called. A run that ends within a second shows nothing.
func (a *app) showProgress(done *atomic.Int64, total int) (stop func()) {
	if a.quiet || a.logJSON || !isTerminal(a.stderr) {
		return func() {}
	}
	const clearLine = "\r\x1b[K"
	var drawing sync.WaitGroup
	stopped := make(chan struct{})
	drawing.Go(func() {
		began, ticks := time.Now(), time.Tick(time.Second/4)
		for drawn := false; ; {
			select {
			case <-stopped:
				if drawn {
					fmt.Fprint(a.stderr, clearLine)
				}
				return
			case <-ticks:
				if elapsed := time.Since(began); elapsed >= time.Second {
					fmt.Fprint(a.stderr, clearLine, progressLine(float64(done.Load())/float64(total), elapsed))
					drawn = true
				}
			}
		}
	})
	return func() {
		close(stopped)
		drawing.Wait()
	}
}

func progressLine(share float64, elapsed time.Duration) string {
	const width = 30
	if !(share < 1) {
		return "finishing"
	}
	filled := int(share * width)
	line := fmt.Sprintf("[%s%s] %2d%%", strings.Repeat("#", filled), strings.Repeat(".", width-filled), int(100*share))
	if share == 0 {
		return line
	}
	left := time.Duration(min(float64(elapsed)*(1-share)/share, 1e18))
	return fmt.Sprintf("%s  about %v left", line, max(left.Round(time.Second), time.Second))
}

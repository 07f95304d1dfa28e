package console

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	progressTick    = time.Second / 4
	quietTicks      = 4
	rememberedTicks = 8
	clearLine       = "\r\x1b[K"
)

// Progress shows, on a terminal or a [WithDisplay], how far done has got toward total, until the function that it
// returns is called. A run that ends within a second shows nothing.
func (c Console) Progress(done *atomic.Int64, total int) (stop func()) {
	if c.show == nil {
		return func() {}
	}
	var drawing sync.WaitGroup
	stopped := make(chan struct{})
	drawing.Go(func() {
		ticks := time.Tick(progressTick)
		recent := []float64{0}
		for {
			select {
			case <-stopped:
				if len(recent) > quietTicks {
					c.show("")
				}
				return
			case <-ticks:
				recent = append(recent[max(len(recent)-rememberedTicks, 0):], float64(done.Load())/float64(total))
				if len(recent) > quietTicks {
					c.show(progressLine(recent))
				}
			}
		}
	})
	return func() {
		close(stopped)
		drawing.Wait()
	}
}

// progressLine takes the shares done at the last few ticks, and estimates the time left from those alone. The quick
// strategies of a run end early, so the pace at the start says nothing about the slow ones.
func progressLine(recent []float64) string {
	const width = 30
	share := recent[len(recent)-1]
	if !(share < 1) {
		return "finishing"
	}
	filled := int(share * width)
	line := fmt.Sprintf("[%s%s] %2d%%", strings.Repeat("#", filled), strings.Repeat(".", width-filled), int(100*share))
	if share == recent[0] {
		return line
	}
	ticksLeft := (1 - share) / (share - recent[0]) * float64(len(recent)-1)
	left := time.Duration(min(ticksLeft*float64(progressTick), 1e18))
	return fmt.Sprintf("%s  about %v left", line, max(left.Round(time.Second), time.Second))
}

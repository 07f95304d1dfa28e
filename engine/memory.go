package engine

import (
	"context"
	"errors"

	"example.com/backtest/internal/memory"
	"example.com/backtest/option"
)

// A Size is what a strategy's [Needs] depend on. It is for planning: a strategy at play never learns it.
type Size struct {
	// Assets is the most that are listed at once, and Cores the most that the strategy may use.
	Assets, Periods, Cores float64
	// Changes reports that assets come or go, and so that [Period.Past] makes a copy.
	Changes bool
	// TwoBooks reports that the run has a long and a short side.
	TwoBooks bool
}

// Needs estimates the memory that it takes to play a strategy over a market.
type Needs struct {
	// Bytes is the most memory held at once.
	Bytes float64
	// Scattered says that it is in many small arrays, which need no unbroken space.
	Scattered bool
	// Remedy says how the settings could need less, as in "lower samples". It may be empty.
	Remedy string
}

// Plus returns the needs of both, described as the one that takes more memory.
func (n Needs) Plus(other Needs) Needs {
	if n.Remedy == "" || other.Bytes > n.Bytes && other.Remedy != "" {
		n.Remedy = other.Remedy
	}
	if other.Bytes > n.Bytes {
		n.Scattered = other.Scattered
	}
	n.Bytes += other.Bytes
	return n
}

// Of returns an entry's needs together with those of its account.
func (z Size) Of(entry Entry) Needs {
	account := Needs{Bytes: 8 * 16 * z.Assets}
	if entry.Needs == nil {
		return account
	}
	return account.Plus(entry.Needs(z))
}

func (s *Simulator) size() Size {
	e := s.rules.Sides()
	return Size{
		Assets: float64(s.timeline.Widest), Periods: float64(s.market.Periods()), Cores: float64(s.cores),
		Changes: s.timeline.First.Next != nil, TwoBooks: e.Long > 0 && e.Short > 0,
	}
}

// Needs returns what it takes to play an entry, with or without [Recording.Detail].
func (s *Simulator) Needs(entry Entry, detail bool) Needs {
	z := s.size()
	queue := Needs{Bytes: 8 * float64(s.timetable.Delay) * z.Assets}
	needs := z.Of(entry)
	if detail {
		queue.Bytes *= 2
		// A checkpoint keeps the column and the weight of each asset held, and a strategy may hold them all.
		needs = needs.Plus(Needs{Bytes: 16 * min(maxCheckpoints, z.Periods) * z.Assets})
	}
	if queue.Bytes > needs.Bytes {
		queue.Remedy = "shorten {Delay}"
	}
	return needs.Plus(queue)
}

// CheckMemory refuses an entry that does not fit beside so many bytes of results, even alone and on one core.
func (s *Simulator) CheckMemory(entry Entry, detail bool, results float64) error {
	needs := s.onCores(1).Needs(entry, detail)
	err := memory.CheckAlone(memory.Need{Bytes: needs.Bytes + results, Scattered: needs.Scattered || results > needs.Bytes})
	if short, ok := errors.AsType[memory.Shortage](err); ok {
		err = memory.Shortage{Need: needs.Bytes, Room: max(short.Room-results, 0)}
	}
	return needs.refusal(entry.Label, err)
}

// refusal adds a label and the remedies to a shortage of memory, and passes on any other error.
func (n Needs) refusal(label string, err error) error {
	if _, short := errors.AsType[memory.Shortage](err); !short {
		return err
	}
	remedy := "leave it out, or choose fewer {Assets}"
	if n.Remedy != "" {
		remedy = n.Remedy + ", " + remedy
	}
	return option.Errorf("%s %w; "+remedy, label, err)
}

func (s Simulator) onCores(cores int) *Simulator {
	s.cores = cores
	return &s
}

// admit waits until there is memory for an entry. It returns a simulator of fewer cores if the entry fits only so.
func (s *Simulator) admit(ctx context.Context, entry Entry, detail bool) (_ *Simulator, release func(), err error) {
	needs := s.Needs(entry, detail)
	_, release, err = memory.Reserve(ctx, memory.Need{Bytes: needs.Bytes, Scattered: needs.Scattered})
	if err != nil && s.cores > 1 {
		return s.onCores(s.cores/2).admit(ctx, entry, detail)
	}
	return s, release, needs.refusal(entry.Label, err)
}

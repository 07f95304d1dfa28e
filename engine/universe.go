package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"example.com/backtest/engine/internal/account"
	"example.com/backtest/engine/internal/timeline"
	"example.com/backtest/internal/team"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// A Universe is the assets that are listed now, in the order of the market's columns. A strategy
// declares its per-asset state through the Track methods, and the universe grows and shrinks it.
// A Track method first makes the slice, unless it already has the right length.
type Universe struct {
	sim *Simulator
	// at is out of a strategy's reach, so that nothing that it can change says how much of the past it is shown.
	at      *timeline.Cursor
	limits  *simplex.Limits
	signed  *simplex.Signed      // nil if it is long-only
	routers []*account.Router    // of the strategy's own account, its experts' and its late scenario
	scores  map[string][]float64 // storage for each signal
	team    *team.Team           // apart, so that its idle workers do not keep the universe from being collected
	reacts  *reactions
	helped  *atomic.Int64 // the nanoseconds that other threads and programs have worked for the strategy
}

func (s *Simulator) newUniverse() *Universe { return s.universeAt(s.timeline.Start(s.cashColumn)) }

func (s *Simulator) universeAt(at *timeline.Cursor) *Universe {
	u := &Universe{sim: s, at: at, helped: new(atomic.Int64), reacts: new(reactions)}
	if s.limits != nil {
		u.limits = s.limits.track(at)
	}
	u.signed = s.signedSet(u.limits)
	return u
}

// Size returns the number of assets.
func (u *Universe) Size() int { return u.at.Epoch.Size }

// Name returns the name of asset i.
func (u *Universe) Name(i int) string { return u.sim.market.Assets[u.at.Epoch.Columns[i]] }

// DataSet returns the name of the market in a comparison, or else "".
func (u *Universe) DataSet() string { return u.sim.market.Name }

// Cash returns the index of the asset CASH, which is the last, or -1 if strategies may not choose cash.
func (u *Universe) Cash() int { return u.at.Cash() }

// PeriodsPerYear returns the number that annualises returns.
func (u *Universe) PeriodsPerYear() float64 { return u.sim.market.PeriodsPerYear }

// HasVolumes reports whether [Close.Volumes] may know any.
func (u *Universe) HasVolumes() bool { return u.sim.market.Volumes != nil }

// Random returns a new generator started from the run's seed.
func (u *Universe) Random() *rand.Rand { return rand.New(rand.NewPCG(u.sim.rules.Seed, 0)) }

// Note tells the user of something that a strategy had to do otherwise than it was asked. The same note is given only once.
func (u *Universe) Note(note string) {
	if u.at.Now >= u.sim.rules.ScoreFrom {
		u.sim.notes.Store(note, true)
	}
}

// Parallel runs task(0) to task(count-1), using any cores that the run leaves idle. For results that
// do not depend on the number of cores, tasks must write to separate places.
func (u *Universe) Parallel(count int, task func(i int)) {
	if u.team == nil {
		u.team = &team.Team{Worked: u.helped}
	}
	u.team.Do(count, u.sim.idleCores(), task)
}

// AddTime counts work that was done for the strategy outside its goroutine, such as by a program, in its run time.
func (u *Universe) AddTime(d time.Duration) { u.helped.Add(int64(d)) }

// TrackWeights declares a portfolio, which starts at equal weights. A new asset gets its equal share,
// and the others share the rest in proportion.
func (u *Universe) TrackWeights(weights *[]float64) {
	if len(*weights) != u.Size() {
		*weights = simplex.EqualWeights(u.Size())
	}
	u.TrackValues(weights, 0)
	u.OnChange(func() {
		e, w := u.at.Epoch, *weights
		share, sum := 1/float64(e.Size), vec.Sum(w)
		if sum < account.Negligible || len(e.Listed) == len(w) {
			vec.Fill(w, share)
			return
		}
		vec.Scale(w, w, (1-share*float64(len(e.Listed)))/sum)
		e.FillListed(w, share)
	})
}

// TrackValues declares a number for each asset that starts at the given value.
func (u *Universe) TrackValues(values *[]float64, start float64) { u.TrackRows(values, 1, start) }

// TrackScores declares a number for each asset that starts at 0. A new asset gets the others' mean.
func (u *Universe) TrackScores(scores *[]float64) {
	u.TrackValues(scores, 0)
	u.OnChange(func() {
		sum := vec.Sum(*scores)
		u.at.Epoch.FillListed(*scores, sum/float64(max(u.Size()-len(u.at.Epoch.Listed), 1)))
	})
}

// TrackRows declares count rows, each like [Universe.TrackValues], stored one after another.
func (u *Universe) TrackRows(rows *[]float64, count int, start float64) {
	u.at.Track(rows, count, 1, start)
}

// TrackBlocks declares size adjacent numbers for each asset. It calls start on each new block.
func (u *Universe) TrackBlocks(blocks *[]float64, size int, start func(block []float64)) {
	u.at.Track(blocks, 1, size, 0)
	for i := range u.Size() {
		start((*blocks)[i*size:][:size])
	}
	u.OnChange(func() {
		for _, j := range u.at.Epoch.Listed {
			start((*blocks)[j.Index*size:][:size])
		}
	})
}

// TrackSlots declares a number for each asset that stays its own for as long as it is listed, for state
// too large to move, such as a matrix. Slots count from 0, and a new asset takes the lowest that is free.
// It is then passed to assigned, before any later function of [Universe.OnChange] is called.
func (u *Universe) TrackSlots(slots *[]int, assigned func(slot int)) {
	var taken []bool
	slot := func(listings []timeline.Listing) {
		next := 0
		for _, j := range listings {
			for next < len(taken) && taken[next] {
				next++
			}
			if next == len(taken) {
				taken = append(taken, false)
			}
			(*slots)[j.Index] = next
			taken[next] = true
			assigned(next)
		}
	}
	*slots = make([]int, u.Size())
	slot(u.at.Epoch.Listed)
	u.OnChange(func() {
		for _, i := range u.at.Epoch.Delisted {
			taken[(*slots)[i]] = false
		}
		*slots = timeline.Carry(u.at.Epoch, *slots, 1, 1)
		slot(u.at.Epoch.Listed)
	})
}

// TrackAges declares a number for each asset that starts at the periods of it that Past can show. That is 0
// for a new listing, but an asset may have had a price long before it becomes a member.
func (u *Universe) TrackAges(ages *[]float64) {
	u.TrackValues(ages, 0)
	if u.sim.rules.Members == nil {
		return
	}
	listings := listingCloses(u.sim.market)
	u.OnChange(func() {
		for _, j := range u.at.Epoch.Listed {
			(*ages)[j.Index] = float64(u.at.Now - listings[j.Column])
		}
	})
}

// TrackGiven declares a slice that holds the numbers which a user gave for the named assets, and 0 for
// the others. Without names there must be one for each of the market's columns.
func (u *Universe) TrackGiven(values *[]float64, names []string, given []float64) error {
	byColumn, err := u.ByColumn(names, given)
	if err == nil {
		u.at.TrackColumns(values, byColumn)
	}
	return err
}

// ByColumn lays out numbers, as [Universe.TrackGiven] takes them, in the order of the market's columns.
func (u *Universe) ByColumn(names []string, given []float64) ([]float64, error) {
	assets := u.sim.market.Assets
	if names == nil {
		if len(given) != len(assets) {
			return nil, fmt.Errorf("%d numbers for %d assets; give one for each", len(given), len(assets))
		}
		return given, nil
	}
	byColumn := make([]float64, len(assets))
	for i, name := range names {
		column := slices.Index(assets, name)
		if column < 0 {
			return nil, fmt.Errorf("the data have no asset named %q", name)
		}
		byColumn[column] = given[i]
	}
	return byColumn, nil
}

// OnChange calls f whenever assets have come or gone, after the state declared so far has moved.
func (u *Universe) OnChange(f func()) { u.at.OnChange(f) }

package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/backtest/internal/team"
	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// A Universe is the assets that are listed now, in the order of the market's columns. A strategy
// declares its per-asset state through the Track methods, and the universe grows and shrinks it.
// A Track method first makes the slice, unless it already has the right length.
type Universe struct {
	sim    *Simulator
	epoch  *epoch
	limits *simplex.Limits
	// now is the latest close. Nothing that a strategy can change says how much of the past it is shown.
	now      int
	origin   int // the close at which the strategy started
	onChange []func()
	routers  []*router // of the strategy's own account and its experts'
	history  history
	team     *team.Team // apart, so that its idle workers do not keep the universe from being collected
}

func newUniverse(sim *Simulator) *Universe { return newUniverseAt(sim, sim.timeline.first, 0) }

func newUniverseAt(sim *Simulator, e *epoch, now int) *Universe {
	u := &Universe{sim: sim, epoch: e, now: now, origin: now}
	if sim.limits != nil {
		u.trackLimits(sim.limits)
	}
	return u
}

// Size returns the number of assets.
func (u *Universe) Size() int { return u.epoch.size }

// Name returns the name of asset i.
func (u *Universe) Name(i int) string { return u.sim.market.Assets[u.epoch.columns[i]] }

// Cash returns the index of the asset CASH, which is the last, or -1 if strategies may not choose cash.
func (u *Universe) Cash() int {
	if last := u.Size() - 1; int(u.epoch.columns[last]) == u.sim.cashColumn {
		return last
	}
	return -1
}

// fillInvestments gives each asset but CASH a value, and returns their number.
func (u *Universe) fillInvestments(values []float64, value float64) (count int) {
	vec.Fill(values, value)
	if i := u.Cash(); i >= 0 {
		values[i] = 0
		return len(values) - 1
	}
	return len(values)
}

// PeriodsPerYear returns the number that annualises returns.
func (u *Universe) PeriodsPerYear() float64 { return u.sim.market.PeriodsPerYear }

// HasVolumes reports whether [Close.Volumes] may know any.
func (u *Universe) HasVolumes() bool { return u.sim.market.Volumes != nil }

// Random returns a new generator started from the run's seed.
func (u *Universe) Random() *rand.Rand { return rand.New(rand.NewPCG(u.sim.rules.Seed, 0)) }

// Parallel runs task(0) to task(count-1), using any cores that the run leaves idle. For results that
// do not depend on the number of cores, tasks must write to separate places.
func (u *Universe) Parallel(count int, task func(i int)) {
	if u.team == nil {
		u.team = new(team.Team)
	}
	u.team.Do(count, u.sim.idleCores(), task)
}

// TrackWeights declares a portfolio, which starts at equal weights. A new asset gets its equal share,
// and the others share the rest in proportion.
func (u *Universe) TrackWeights(weights *[]float64) {
	u.allocate(weights, u.Size(), 1/float64(u.Size()))
	u.OnChange(func() {
		u.move(weights, 1, 1, 0)
		w, share := *weights, 1/float64(u.Size())
		sum, _, _ := vec.Range(w)
		if sum < negligible || len(u.epoch.listed) == len(w) {
			vec.Fill(w, share)
			return
		}
		vec.Scale(w, w, (1-share*float64(len(u.epoch.listed)))/sum)
		u.epoch.fillListed(w, share)
	})
}

// TrackValues declares a number for each asset that starts at the given value.
func (u *Universe) TrackValues(values *[]float64, start float64) { u.TrackRows(values, 1, start) }

// TrackScores declares a number for each asset that starts at 0. A new asset gets the others' mean.
func (u *Universe) TrackScores(scores *[]float64) {
	u.TrackValues(scores, 0)
	u.OnChange(func() {
		sum, _, _ := vec.Range(*scores)
		u.epoch.fillListed(*scores, sum/float64(max(u.Size()-len(u.epoch.listed), 1)))
	})
}

// TrackRows declares count rows, each like [Universe.TrackValues], stored one after another.
func (u *Universe) TrackRows(rows *[]float64, count int, start float64) {
	u.allocate(rows, count*u.Size(), start)
	u.OnChange(func() { u.move(rows, count, 1, start) })
}

// TrackBlocks declares size adjacent numbers for each asset. It calls start on each new block.
func (u *Universe) TrackBlocks(blocks *[]float64, size int, start func(block []float64)) {
	u.allocate(blocks, size*u.Size(), 0)
	for i := range u.Size() {
		start((*blocks)[i*size:][:size])
	}
	u.OnChange(func() {
		u.move(blocks, 1, size, 0)
		for _, j := range u.epoch.listed {
			start((*blocks)[j.index*size:][:size])
		}
	})
}

// TrackSlots declares a number for each asset that stays its own for as long as it is listed, for state
// too large to move, such as a matrix. Slots count from 0, and a new asset takes the lowest that is free.
// It is then passed to assigned, before any later function of [Universe.OnChange] is called.
func (u *Universe) TrackSlots(slots *[]int, assigned func(slot int)) {
	var taken []bool
	slot := func(listings []newListing) {
		next := 0
		for _, j := range listings {
			for next < len(taken) && taken[next] {
				next++
			}
			if next == len(taken) {
				taken = append(taken, false)
			}
			(*slots)[j.index], taken[next] = next, true
			assigned(next)
		}
	}
	*slots = make([]int, u.Size())
	slot(u.epoch.listed)
	u.OnChange(func() {
		for _, i := range u.epoch.delisted {
			taken[(*slots)[i]] = false
		}
		*slots = carry(u.epoch, *slots, 1, 1)
		slot(u.epoch.listed)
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
		for _, j := range u.epoch.listed {
			(*ages)[j.index] = float64(u.now - listings[j.column])
		}
	})
}

// TrackFees declares a slice that holds each asset's fee per unit of value traded.
func (u *Universe) TrackFees(rates *[]float64) { u.trackColumns(rates, u.sim.fees) }

// TrackGiven declares a slice that holds the numbers which a user gave for the named assets, and 0 for
// the others. Without names there must be one for each of the market's columns.
func (u *Universe) TrackGiven(values *[]float64, names []string, given []float64) error {
	byColumn, err := u.ByColumn(names, given)
	if err == nil {
		u.trackColumns(values, byColumn)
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
func (u *Universe) OnChange(f func()) { u.onChange = append(u.onChange, f) }

func (u *Universe) trackColumns(values *[]float64, byColumn []float64) {
	u.TrackValues(values, 0)
	gather(*values, byColumn, u.epoch.columns)
	u.OnChange(func() {
		for _, j := range u.epoch.listed {
			(*values)[j.index] = byColumn[j.column]
		}
	})
}

// trackRates is trackColumns for values that are only read. Where all are the same, nothing needs to move.
func (u *Universe) trackRates(rates *[]float64, byColumn []float64) {
	if _, least, most := vec.Range(byColumn); least < most {
		u.trackColumns(rates, byColumn)
		return
	}
	*rates = byColumn[:u.Size()]
	u.OnChange(func() { *rates = byColumn[:u.Size()] })
}

// scatter adds the listed assets' values to a row of the market.
func (u *Universe) scatter(byColumn, values []float64) {
	for i, column := range u.epoch.columns {
		byColumn[column] += values[i]
	}
}

func (u *Universe) allocate(values *[]float64, length int, start float64) {
	if len(*values) != length {
		*values = make([]float64, length)
		vec.Fill(*values, start)
	}
}

// move rearranges rows of width numbers an asset from the last epoch's order to this one's.
func (u *Universe) move(values *[]float64, rows, width int, start float64) {
	e := u.epoch
	*values = carry(e, *values, rows, width)
	for row := range rows {
		for _, j := range e.listed {
			vec.Fill((*values)[(row*e.size+j.index)*width:][:width], start)
		}
	}
}

// reopen starts every account afresh, in cash.
func (u *Universe) reopen() {
	for _, r := range u.routers {
		r.reopen()
	}
}

// advance enters the next epoch.
func (u *Universe) advance() {
	u.epoch = u.epoch.next
	u.history.rows = u.history.rows[:0]
	for _, move := range u.onChange {
		move()
	}
}

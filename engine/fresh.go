package engine

// A FreshExpert is an [Expert] that starts at the latest close and knows of nothing earlier. It has a
// universe of its own, so that dropping it leaves nothing behind.
type FreshExpert struct {
	*Expert
	period Period
}

// NewFreshExpert starts a strategy as such an expert. Call it from Target.
func (u *Universe) NewFreshExpert(entry Entry) (*FreshExpert, error) {
	first := *u.epoch
	first.kept, first.delisted, first.listed = nil, nil, make([]newListing, first.size)
	for i, column := range first.columns {
		first.listed[i] = newListing{i, int(column)}
	}
	own := newUniverseAt(u.sim, &first, u.now)
	expert, err := own.NewExpert(entry)
	return &FreshExpert{expert, Period{universe: own}}, err
}

// Target is like [Expert.Target].
func (e *FreshExpert) Target(c *Close) ([]float64, error) {
	u := e.period.universe
	if u.now == u.epoch.end {
		u.advance()
	}
	if u.now == u.sim.rules.ScoreFrom {
		u.reopen()
	}
	return e.Expert.Target(c)
}

// Observe is like [Expert.Observe].
func (e *FreshExpert) Observe(p *Period) (growth float64) {
	e.period.universe.now++
	e.period.Number, e.period.Relatives = e.period.Number+1, p.Relatives
	return e.Expert.Observe(&e.period)
}

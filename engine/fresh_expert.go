package engine

// A FreshExpert is an [Expert] that starts at the latest close and knows of nothing earlier. It has a
// universe of its own, so that dropping it leaves nothing behind.
type FreshExpert struct {
	*Expert
	period Period
}

// NewFreshExpert starts a strategy as such an expert. Call it from Target.
func (u *Universe) NewFreshExpert(entry Entry) (*FreshExpert, error) {
	own := u.sim.universeAt(u.at.Fork())
	own.reacts, own.helped = u.reacts, u.helped
	expert, err := own.NewExpert(entry)
	return &FreshExpert{expert, Period{universe: own}}, err
}

// Target is like [Expert.Target].
func (e *FreshExpert) Target(c *Close) ([]float64, error) {
	e.period.universe.enterClose()
	return e.Expert.Target(c)
}

// holdings is Target for an account that no real one mixes: what it holds after the latest close's trade.
func (e *FreshExpert) holdings() ([]float64, error) {
	e.period.universe.enterClose()
	if err := e.trader.decide(e.trader.look()); err != nil {
		return nil, err
	}
	return e.portfolio(), nil
}

// Observe is like [Expert.Observe].
func (e *FreshExpert) Observe(p *Period) (growth float64) {
	e.period.universe.at.Now++
	e.period.Number, e.period.Relatives = e.period.Number+1, p.Relatives
	return e.Expert.Observe(&e.period)
}

package engine

// Traits say how a strategy's targets differ from the usual.
type Traits struct {
	// HoldsCash lets its weights sum to less than 1 in any run.
	HoldsCash bool
	// NoStartingWeights makes even its target of close 0 wait for the delay, in cash.
	NoStartingWeights bool
	// MixesSleeves says that its targets are the holdings of [Universe.NewSleeve] experts. Those have kept to the
	// schedule and the band, so the account does not apply them again.
	MixesSleeves bool

	// buysAtOnce spares its first purchase the delay, since that takes no information.
	buysAtOnce bool
}

// MixTraits returns those of a strategy that mixes experts. With sleeves, its first purchase is theirs.
func MixTraits(experts ...*Expert) Traits {
	traits := Traits{HoldsCash: true, MixesSleeves: true, buysAtOnce: true}
	for _, e := range experts {
		traits.NoStartingWeights = traits.NoStartingWeights || e.trader.traits.NoStartingWeights
		traits.MixesSleeves = traits.MixesSleeves && e.isSleeve
		traits.buysAtOnce = traits.buysAtOnce && e.isSleeve && e.trader.traits.buysAtOnce
	}
	return traits
}

// HasTraits is for a [Strategy] whose traits are not the zero value.
type HasTraits interface {
	Traits() Traits
}

// TraitsOf returns a strategy's traits, as one that wraps it needs.
func TraitsOf(strategy Strategy) Traits {
	if s, ok := strategy.(HasTraits); ok {
		return s.Traits()
	}
	return Traits{}
}

package engine

import (
	"errors"
	"slices"
)

// A Turn is a strategy that an account follows from a close on.
type Turn struct {
	Close int
	Entry Entry
}

// InTurn follows one strategy after another, the first from the start. Turns with the same label share a strategy,
// and each plays from close 0, so that it has learnt when its turn comes. A switch is a decision like any other: it
// waits for the schedule and the delay, and pays its costs.
func InTurn(label string, turns []Turn) Entry {
	return Entry{Label: label, New: func(u *Universe) (Strategy, error) {
		s := &inTurn{turns: turns[1:]}
		for _, turn := range turns {
			if slices.Contains(s.labels, turn.Entry.Label) {
				continue
			}
			expert, err := u.NewExpert(turn.Entry)
			if err != nil {
				return nil, errors.Join(err, s.Close())
			}
			s.labels, s.experts = append(s.labels, turn.Entry.Label), append(s.experts, expert)
		}
		s.followed = s.experts[0]
		return s, nil
	}}
}

type inTurn struct {
	turns    []Turn // those to come
	labels   []string
	experts  []*Expert
	followed *Expert
	switched bool // since the last scheduled close
}

func (s *inTurn) Traits() Traits {
	traits := s.experts[0].trader.traits
	traits.HoldsCash = true
	for _, e := range s.experts {
		traits.MixesSleeves = traits.MixesSleeves && e.trader.traits.MixesSleeves
	}
	return traits
}

func (s *inTurn) Observe(p *Period) {
	for _, e := range s.experts {
		e.Observe(p)
	}
}

func (s *inTurn) Target(c *Close) ([]float64, error) {
	if len(s.turns) > 0 && s.turns[0].Close == c.Number {
		next := s.experts[slices.Index(s.labels, s.turns[0].Entry.Label)]
		s.switched = s.switched || next != s.followed
		s.followed, s.turns = next, s.turns[1:]
	}
	for _, e := range s.experts {
		view := c // the strategy that is followed sees the account itself, as it would alone
		if e != s.followed {
			view = e.trader.look()
		}
		if err := e.trader.decide(view); err != nil {
			return nil, err
		}
	}
	if s.switched && c.router.Timetable.Decides[c.Number] {
		s.switched = false
		return s.followed.portfolio(), nil
	}
	return s.followed.trader.named.Weights, nil
}

func (s *inTurn) Close() (err error) {
	for _, e := range s.experts {
		err = errors.Join(err, e.Close())
	}
	return err
}

package engine

import "example.com/backtest/internal/vec"

// An order is what an account is to do at a close.
type order struct {
	// target is nil for no trade. It is zero for halted assets, and sums to sum.
	target []float64
	sum    float64
	halted []int32
	impact []float64 // each asset's rate, or nil
}

// set goes field by field, since copying a whole order stalls the processor.
func (o *order) set(target []float64, sum float64, halted []int32) {
	o.target, o.sum, o.halted = target, sum, halted
}

// setTradable zeroes the halted assets in target. There is no trade unless more than least remains.
func (o *order) setTradable(target []float64, halted []int32, least float64) {
	for _, i := range halted {
		target[i] = 0
	}
	tradable := sum(target)
	if !(tradable > least) {
		target = nil
	}
	o.set(target, tradable, halted)
}

// An orderScheduler turns a strategy's targets into orders: it delays them, holds them for the schedule, and
// keeps them within the limits and off halted assets.
type orderScheduler struct {
	universe *Universe
	delay    int
	// queue is a ring of the last delay+1 targets, and sums what each adds up to, or 0 for nil.
	queue, sums []float64
	// changed is the last close with listings or delistings, which outdate the sums of earlier targets.
	changed int
	// pending is the last target to have arrived, if it is waiting for the schedule.
	pending   []float64
	isPending bool
	// starting is the target with which the account opened, which stands in until the first delayed one arrives.
	starting    []float64
	hasStarting bool

	// projected reports that some target was outside the limits.
	projected bool

	masked, feasible []float64
	order            order
}

func newOrderScheduler(u *Universe, delay int) *orderScheduler {
	s := &orderScheduler{universe: u, delay: min(delay, u.sim.market.Periods()+1)}
	u.TrackValues(&s.pending, 0)
	if s.delay > 0 {
		s.sums = make([]float64, s.delay+1)
		u.TrackRows(&s.queue, s.delay+1, 0)
		u.TrackValues(&s.starting, 0)
		u.OnChange(func() { s.changed = u.now })
	}
	return s
}

// route takes the target decided at the latest close and its sum, and sets that close's order.
func (s *orderScheduler) route(target []float64, sum float64, trades bool) {
	now, arrived := s.universe.now, target
	if s.delay > 0 {
		arrived, sum = s.dequeue(now, target, sum)
	}
	halted := s.universe.sim.timeline.halted(now)
	if e := s.universe.epoch; e.impact != nil {
		s.order.impact = e.impact[(now-e.start)*e.size:][:e.size]
	}
	switch {
	case !trades:
		if arrived != nil {
			copy(s.pending, arrived)
			s.isPending = true
		}
		s.order.set(nil, 0, halted)
		return
	case arrived == nil && s.isPending:
		s.place(s.pending, halted)
	case arrived == nil || now >= s.changed+s.delay && sum > 0 && len(halted) == 0 && s.universe.limits.Contains(arrived):
		s.order.set(arrived, sum, halted)
	default:
		s.place(arrived, halted)
	}
	s.isPending = false
}

func (s *orderScheduler) place(target []float64, halted []int32) {
	target = s.project(target)
	if len(halted) > 0 {
		s.masked = append(s.masked[:0], target...)
		target = s.masked
	}
	s.order.setTradable(target, halted, negligible)
}

// project returns the nearest portfolio within the limits to a target, which may have lost delisted assets.
func (s *orderScheduler) project(target []float64) []float64 {
	limits := s.universe.limits
	if limits == nil || target == nil {
		return target
	}
	total := sum(target)
	if !(total > negligible) {
		return target
	}
	s.feasible = vec.Resize(s.feasible, len(target))
	vec.Scale(s.feasible, target, 1/total)
	if limits.Contains(s.feasible) {
		return target
	}
	limits.Project(s.feasible)
	s.projected = true
	return s.feasible
}

// dequeue stores a target, and returns the one whose time has come and its sum, or 0 if that is not known.
func (s *orderScheduler) dequeue(now int, target []float64, sum float64) ([]float64, float64) {
	n, in := s.universe.Size(), now%len(s.sums)
	out := in + 1
	if out == len(s.sums) {
		out = 0
	}
	if now <= s.delay && (now == 0 || now == s.universe.sim.rules.ScoreFrom) {
		s.hasStarting = copy(s.starting, target) > 0
		return target, sum
	}
	copy(s.queue[in*n:], target)
	s.sums[in] = sum
	switch {
	case s.sums[out] > 0:
		return s.queue[out*n:][:n], s.sums[out]
	case now <= s.delay && s.hasStarting && target != nil:
		return s.starting, 0
	}
	return nil, 0
}

// open makes sure that an account which starts anew at this close buys something if it can: the
// order already made, or else this close's target at once, or else what the old account held.
func (s *orderScheduler) open(target, held []float64) {
	switch {
	case s.order.target != nil:
	case target != nil:
		s.place(target, s.order.halted)
		if s.delay > 0 && s.order.target != nil {
			s.sums[s.universe.now%len(s.sums)] = 0
		}
	default:
		s.place(held, s.order.halted)
	}
}

package engine

import (
	"slices"

	"example.com/backtest/internal/vec"
)

// An order is what an account is to do at a close.
type order struct {
	// The target is zero for halted assets, and its weights are nil for no trade.
	target
	// resumes marks an earlier target, which only an account that the cap on turnover has kept from it moves toward.
	resumes bool
	halted  []int32
	impact  []float64 // each asset's rate, or nil
}

// setTradable zeroes the halted assets in weights. There is no trade unless more than least remains.
func (o *order) setTradable(weights []float64, cash, least float64) {
	for _, i := range o.halted {
		weights[i] = 0
	}
	o.weights, o.sum, o.cash = weights, sum(weights), cash
	if !(o.sum+cash > least) {
		o.weights = nil
	}
}

// A router turns a strategy's targets into orders for one account. A target waits for a scheduled close, then for
// the delay, and is then scaled within the limits.
type router struct {
	universe  *Universe
	timetable *timetable
	account   *account
	traits    Traits

	pending keptTarget  // named since the last scheduled close
	decided target      // at the latest close
	queue   *delayQueue // nil without a delay
	start   keptTarget  // the starting weights, which stand in until the first delayed target arrives
	last    keptTarget  // the latest to fall due, if keepsLast
	lastDue int         // its close
	carried keptTarget  // what the account held before it was opened afresh

	keepsLast bool
	// scaled reports that some target was outside the limits.
	scaled bool

	placed           []float64 // the weights of the latest order, before halts and limits
	masked, feasible []float64
	order            order
}

// newRouter opens an account, which opens afresh when scoring starts.
func newRouter(u *Universe, t *timetable, traits Traits) *router {
	rules := u.sim.rules
	r := &router{universe: u, timetable: t, traits: traits, keepsLast: rules.MaxTurnover > 0 || u.sim.isLive}
	r.account = newAccount(u, u.sim.fees, rules.aum(), traits)
	for _, kept := range []*keptTarget{&r.pending, &r.start, &r.last, &r.carried} {
		kept.track(u)
	}
	if t.delay > 0 {
		r.queue = newDelayQueue(u, t.delay)
	}
	u.routers = append(u.routers, r)
	return r
}

// reopen starts the account again, in cash.
func (r *router) reopen() {
	a := r.account
	switch {
	case a.unfinished:
		r.carried.keep(r.last.get())
	case !a.inCash && !a.ruined:
		r.masked = vec.Resize(r.masked, len(a.held))
		a.weights(r.masked)
		r.carried.keep(target{r.masked, sum(r.masked), a.cash / a.total})
	}
	r.last.clear()
	a.reopen()
}

// route takes the target that the strategy names at the latest close, and returns that close's order.
func (r *router) route(named target) *order {
	now := r.universe.now
	r.decided = r.decide(named)
	due := r.decided
	if r.queue != nil {
		due = r.delay(named)
	}
	r.place(due)
	if r.order.weights == nil && now == r.timetable.opening && r.carried.present {
		due = r.carried.get()
		r.place(due)
	}
	switch {
	case !r.keepsLast:
	case due.weights != nil:
		r.last.keep(due)
		r.lastDue = now
	case r.timetable.trades[now]:
		r.place(r.last.get())
		r.order.resumes = true
	}
	return &r.order
}

// decide returns the newest target at a scheduled close, and keeps it for the next at any other.
func (r *router) decide(named target) target {
	u := r.universe
	switch {
	case r.timetable.decides[u.now] || u.now == u.origin:
		if named.weights == nil {
			named = r.pending.get()
		}
		r.pending.clear()
		return named
	case r.traits.MixesSleeves && r.queue == nil && u.now > r.timetable.opening: // a sleeve has reinvested the proceeds of a delisting
		return named
	case named.weights != nil && !r.traits.MixesSleeves:
		r.pending.keep(named)
	}
	return target{}
}

// delay queues the latest decision, and returns the one that falls due.
func (r *router) delay(named target) target {
	now, t := r.universe.now, r.timetable
	switch {
	case r.traits.buysAtOnce && r.account.inCash:
		r.queue.clear()
		return r.decided
	case now == 0 && !r.traits.NoStartingWeights:
		r.start.keep(r.decided)
		return r.decided
	}
	due := r.queue.exchange(now, r.decided)
	rebalances := named.weights != nil || r.traits.MixesSleeves && !r.traits.buysAtOnce // unlike buy-and-hold
	if due.weights == nil && now <= t.delay && t.trades[now] && (rebalances || now == t.opening) {
		return r.start.get()
	}
	return due
}

// place makes the order for a target. Around halted assets, the limits depend on the account's holdings.
func (r *router) place(t target) {
	u, o := r.universe, &r.order
	o.halted, o.impact, o.resumes = u.sim.timeline.halted(u.now), u.epoch.impactAt(u.now), false
	r.placed = t.weights
	switch {
	case t.weights == nil || !(t.sum+t.cash > negligible):
		o.weights = nil
	case len(o.halted) > 0:
		r.masked = append(r.masked[:0], t.weights...)
		o.setTradable(r.masked, t.cash, negligible)
	case u.limits != nil:
		o.target = r.withinLimits(t)
	default:
		o.weights, o.sum, o.cash = t.weights, t.sum, t.cash
	}
}

// blockedByHalt reports that the latest order, which is still to be carried out, concerns a halted asset.
func (r *router) blockedByHalt() bool {
	a := r.account
	if r.placed == nil || a.ruined || r.order.resumes && !a.unfinished {
		return false
	}
	return slices.ContainsFunc(r.order.halted, func(i int32) bool { return r.placed[i] > 0 || a.held[i] > 0 })
}

// withinLimits scales a target, which may have lost delisted assets, to a whole portfolio within the limits.
func (r *router) withinLimits(t target) target {
	u := r.universe
	if t.cash == 0 && isWhole(t.sum) && u.limits.Contains(t.weights) {
		return t
	}
	r.feasible = vec.Resize(r.feasible, len(t.weights))
	whole := t.sum + t.cash
	vec.Scale(r.feasible, t.weights, 1/whole)
	feasible, changed := u.scaleWithin(u.limits, r.feasible, t.cash/whole)
	r.scaled = r.scaled || changed
	return feasible
}

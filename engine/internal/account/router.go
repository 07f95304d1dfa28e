package account

import (
	"slices"

	"example.com/backtest/internal/vec"
)

// A Router turns a strategy's targets into orders for its account. A target waits for a scheduled close, then for
// the delay, and is then scaled within the limits.
type Router struct {
	*Account
	Timetable *Timetable
	// Order is that of the latest close.
	Order Order
	// Scaled reports that some target was outside the limits.
	Scaled bool

	decided *Target     // at the latest close
	placed  *Target     // the target of Order, before halts and limits
	queue   *delayQueue // nil without a delay
	pending keptTarget  // named since the last scheduled close
	start   keptTarget  // the starting weights, which stand in until the first delayed target arrives
	carried keptTarget  // what the account held before it was opened afresh
	last    keptTarget  // the last target to fall due, if the terms keep it
	lastDue int         // the close at which it did

	// These hold for the next target only.
	atOnce, uncapped bool

	taken, feasible Target
	scratch         []float64
}

// NewRouter opens an account in cash.
func NewRouter(terms Terms, t *Timetable) *Router {
	terms.KeepsLastTarget = terms.KeepsLastTarget || terms.MaxTurnover > 0
	r := &Router{Account: Open(terms), Timetable: t, decided: none, placed: none}
	for _, kept := range []*keptTarget{&r.pending, &r.start, &r.last, &r.carried} {
		kept.track(terms.Cursor)
	}
	if t.Delay > 0 {
		r.queue = newDelayQueue(terms.Cursor, t.Delay)
	}
	return r
}

// Reopen starts the account again in cash. Unless a target is due at once, it then buys what it held before.
func (r *Router) Reopen() {
	switch {
	case r.unfinished:
		r.carried.keep(r.last.get())
	case !r.InCash && !r.Ruined:
		r.scratch = vec.Resize(r.scratch, len(r.held))
		r.Weights(r.scratch)
		held := Target{Weights: r.scratch, Cash: r.cash / r.total}
		if r.Leverage != nil {
			held.setSides(r.scratch)
		}
		r.carried.keep(&held)
	}
	r.last.clear()
	r.reset()
}

// TradeAtOnce spares the target of the latest close the schedule and the delay.
func (r *Router) TradeAtOnce() { r.atOnce = true }

// LiftCap spares it the cap on turnover, unless there is a delay.
func (r *Router) LiftCap() { r.uncapped = true }

// Route takes the target that the strategy names at the latest close, and returns that close's order.
func (r *Router) Route(named *Target) *Order {
	now := r.Cursor.Now
	if r.PassesTargets && now > r.Timetable.Delay && r.Timetable.Decides[now] && r.pending.Weights == nil && !r.InCash && !r.atOnce {
		r.decided, r.placed, r.uncapped = named, named, false
		if r.queue != nil {
			r.placed = r.queue.exchange(named)
		}
		r.Order.copyFrom(r.placed)
		return &r.Order
	}
	r.decided = none
	if !r.atOnce {
		r.decided = r.schedule(named)
	}
	due := r.decided
	if r.queue != nil {
		due = r.delay(named)
	}
	if r.atOnce {
		due = named
	}
	r.Place(due)
	r.Order.uncapped = r.uncapped && r.queue == nil
	r.atOnce, r.uncapped = false, false
	if now == r.Timetable.Opening && r.Order.Weights == nil && r.carried.Weights != nil {
		due = r.carried.get()
		r.Place(due)
	}
	if r.KeepsLastTarget {
		r.keepOrResume(due)
	}
	return &r.Order
}

// schedule returns the newest target at a scheduled close. At any other close it keeps the target for later.
func (r *Router) schedule(named *Target) *Target {
	at := r.Cursor
	switch {
	case r.Timetable.Decides[at.Now] || at.Now == at.Origin:
		if r.pending.Weights == nil {
			return named
		}
		if named.Weights == nil {
			r.taken = *r.pending.get()
			named = &r.taken
		}
		r.pending.clear()
		return named
	case r.MixesSleeves: // one of them has reinvested the proceeds of a delisting
		if r.queue == nil && at.Now > r.Timetable.Opening {
			return named
		}
	case named.Weights != nil:
		r.pending.keep(named)
	}
	return none
}

// delay queues the latest decision, and returns the one that falls due.
func (r *Router) delay(named *Target) *Target {
	now, t := r.Cursor.Now, r.Timetable
	switch {
	case r.BuysAtOnce && r.InCash:
		r.queue.clear()
		return r.decided
	case now == 0 && !r.NoStartingWeights:
		r.start.keep(r.decided)
		return r.decided
	}
	due := r.queue.exchange(r.decided)
	if now > t.Delay || due.Weights != nil || !t.Trades[now] {
		return due
	}
	rebalances := named.Weights != nil || r.MixesSleeves && !r.BuysAtOnce // unlike buy-and-hold
	if rebalances || now == t.Opening {
		return r.start.get()
	}
	return none
}

// keepOrResume remembers a target that has fallen due. At a scheduled trade without one, it offers the last again.
func (r *Router) keepOrResume(due *Target) {
	now := r.Cursor.Now
	if due.Weights != nil {
		r.last.keep(due)
		r.lastDue = now
	} else if r.Timetable.Trades[now] {
		r.Place(r.last.get())
		r.Order.Resumes = true
	}
}

// Place makes the order for a target at the latest close. If assets are halted, it leaves the limits to
// [Account.Plan], since they then depend on the holdings.
func (r *Router) Place(t *Target) *Order {
	at, o := r.Cursor, &r.Order
	r.placed = t
	o.halted, o.impact = at.Halted(), at.Epoch.ImpactAt(at.Now)
	o.Resumes, o.uncapped = false, false
	switch {
	case t.IsEmpty():
		o.Weights = nil
	case r.Leverage != nil:
		r.placeSigned(t)
	case len(o.halted) > 0:
		r.scratch = append(r.scratch[:0], t.Weights...)
		o.setTradable(r.scratch, t.Cash, Negligible)
	case r.Limits == nil || t.Cash == 0 && isWhole(t.Sum) && r.Limits.Contains(t.Weights):
		o.copyFrom(t)
	default:
		r.Scaled = r.scaleInto(&r.feasible, t) || r.Scaled
		o.copyFrom(&r.feasible)
	}
	return o
}

// scaleInto sets dst to a target's shares of the wealth, within any limits. It reports whether the limits changed them.
func (r *Router) scaleInto(dst, t *Target) (scaled bool) {
	whole := t.Sum + t.Cash
	dst.Weights, dst.Cash = vec.Resize(dst.Weights, len(t.Weights)), t.Cash/whole
	vec.Scale(dst.Weights, t.Weights, 1/whole)
	return r.Limits != nil && dst.scaleWithin(r.Limits, r.Cursor.Cash())
}

// FeasibleWeights returns a target's shares of the wealth within any limits, and may use dst for them.
func (r *Router) FeasibleWeights(dst, t *Target) []float64 {
	switch {
	case r.Leverage != nil:
		r.scaleSignedInto(dst, t, true)
	case r.Limits == nil && isWhole(t.Sum+t.Cash):
		return t.Weights
	default:
		r.scaleInto(dst, t)
	}
	return dst.Weights
}

// Decided returns the target that was decided at the latest close.
func (r *Router) Decided() *Target { return r.decided }

// Pending returns the target that waits for a scheduled close.
func (r *Router) Pending() *Target { return r.pending.get() }

// Waiting returns the newest target that waits for the delay, and the closes until it falls due.
func (r *Router) Waiting() (_ *Target, closes int) {
	if r.queue == nil {
		return none, 0
	}
	return r.queue.newest()
}

// Carried returns what the account held before it was opened afresh.
func (r *Router) Carried() *Target { return r.carried.get() }

// Last returns the last target to fall due, and the close at which it did, or else -1. The terms must keep it.
func (r *Router) Last() (_ *Target, at int) {
	if r.last.Weights == nil {
		return none, -1
	}
	return r.last.get(), r.lastDue
}

// BlockedByHalt reports that the latest order, which is still to be carried out, concerns a halted asset.
func (r *Router) BlockedByHalt() bool {
	if r.placed.Weights == nil || r.Ruined || r.Order.Resumes && !r.unfinished {
		return false
	}
	return slices.ContainsFunc(r.Order.halted, func(i int32) bool { return r.placed.Weights[i] != 0 || r.held[i] != 0 })
}

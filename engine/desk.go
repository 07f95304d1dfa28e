package engine

// A desk turns a strategy's targets into orders: it delays them, holds them for the schedule, and
// keeps them off halted assets.
type desk struct {
	universe *Universe
	delay    int
	// queue is a ring of the last delay+1 targets; queued marks those that were not nil.
	queue  []float64
	queued []bool
	// pending is the last target to have arrived, if it is waiting for the schedule.
	pending   []float64
	isPending bool
	// starting is the target of close 0, which stands in until the first delayed one arrives.
	starting    []float64
	hasStarting bool

	masked []float64
	order  order
}

func newDesk(u *Universe, delay int) *desk {
	d := &desk{universe: u, delay: min(delay, u.sim.market.Periods()+1)}
	u.TrackValues(&d.pending, 0)
	if d.delay > 0 {
		d.queued = make([]bool, d.delay+1)
		u.TrackRows(&d.queue, d.delay+1, 0)
		u.TrackValues(&d.starting, 0)
	}
	return d
}

// route takes the target decided at a close and its sum, and returns that close's order.
func (d *desk) route(now int, target []float64, sum float64, trades bool) *order {
	arrived := target
	if d.delay > 0 {
		arrived = d.dequeue(now, target)
	}
	halted := d.universe.sim.tape.halted(now)
	switch {
	case !trades:
		if arrived != nil {
			copy(d.pending, arrived)
			d.isPending = true
		}
		d.order.set(nil, 0, halted)
		return &d.order
	case arrived == nil && d.isPending:
		d.place(d.pending, halted)
	case arrived == nil || d.delay == 0 && len(halted) == 0:
		d.order.set(arrived, sum, halted)
	default:
		d.place(arrived, halted)
	}
	d.isPending = false
	return &d.order
}

func (d *desk) place(target []float64, halted []int32) {
	if len(halted) > 0 {
		d.masked = append(d.masked[:0], target...)
		target = d.masked
	}
	d.order.aim(target, halted, negligible)
}

// dequeue files a target, and returns the one whose time has come.
func (d *desk) dequeue(now int, target []float64) []float64 {
	n := d.universe.Size()
	if now == 0 {
		d.hasStarting = copy(d.starting, target) > 0
		return target
	}
	in, out := now%len(d.queued), (now+1)%len(d.queued)
	d.queued[in] = copy(d.queue[in*n:], target) > 0
	switch {
	case d.queued[out]:
		return d.queue[out*n:][:n]
	case now <= d.delay && d.hasStarting && target != nil:
		return d.starting
	}
	return nil
}

// open makes sure that an account which starts anew at this close buys something if it can: the
// order already made, or else this close's target at once, or else what the old account held.
func (d *desk) open(now int, target, held []float64) {
	switch {
	case d.order.target != nil:
	case target != nil:
		d.place(target, d.order.halted)
		if d.delay > 0 && d.order.target != nil {
			d.queued[now%len(d.queued)] = false
		}
	default:
		d.place(held, d.order.halted)
	}
}

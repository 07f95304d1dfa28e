package engine

import "example.com/backtest/data"

// A timetable says, for each close, whether an account's strategy decides and whether a decision falls due.
type timetable struct {
	opening, delay  int
	decides, trades []bool
}

// newTimetable lays out a schedule. An account opens on the decision of delay closes before, scheduled or not.
func newTimetable(m *data.Market, s Schedule, opening, delay int) *timetable {
	delay = min(delay, m.Periods()+1) // beyond that no decision falls due
	t := &timetable{opening: opening, delay: delay, decides: s.closes(m, opening), trades: make([]bool, m.Periods()+1)}
	if opening >= delay {
		t.decides[opening-delay] = true
	}
	for now := range t.trades {
		if now >= delay {
			t.trades[now] = t.decides[now-delay]
		} else { // the starting weights stand in for the decisions before the data
			t.trades[now] = now == 0 || now == opening || s.counts(now-delay-opening)
		}
	}
	return t
}

// openAt lays out the simulator's timetables for accounts that open at a close.
func (s *Simulator) openAt(opening int) {
	r := &s.rules
	r.ScoreFrom = opening
	s.timetable = newTimetable(s.market, r.Schedule, opening, r.Delay)
	s.late = newTimetable(s.market, r.Schedule, opening, s.timetable.delay+1)
	s.prompt = newTimetable(s.market, r.Schedule, opening, 0)
	s.decisions = make([]bool, s.market.Periods()+1)
	for now := range s.decisions {
		s.decisions[now] = s.timetable.decides[now] || s.late.decides[now] || now <= s.late.delay && (s.timetable.trades[now] || s.late.trades[now])
	}
	s.decisions[s.market.Periods()] = true
}

// Opening returns the first close at which each of the entries has had a target, and the label of the last to.
func Opening(m *data.Market, rules Rules, entries []Entry) (at int, label string) {
	for _, entry := range entries {
		if entry.FirstTarget == nil {
			continue
		}
		if first := entry.FirstTarget(m, rules); first > at {
			at, label = first, entry.Label
		}
	}
	return at, label
}

// FirstDecision returns the first close from one on that the schedule would have, were accounts to open there. It is
// past the market's last if there is none.
func (r Rules) FirstDecision(m *data.Market, from int) int {
	if r.Schedule.calendar == 0 || m.Times == nil {
		return from
	}
	for scheduled := r.Schedule.closes(m, 0); from < len(scheduled) && !scheduled[from]; {
		from++
	}
	return from
}

// FirstListed returns the first close at which an asset has listed and, if there are members, joined them.
func (r Rules) FirstListed(m *data.Market, column int) int {
	listed, joined := listingCloses(m)[column], never
	for _, stay := range r.Members {
		if stay.Asset == m.Assets[column] && stay.To > listed {
			joined = min(joined, stay.From)
		}
	}
	if joined == never {
		return listed
	}
	return max(listed, joined)
}

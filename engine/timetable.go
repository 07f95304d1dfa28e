package engine

import (
	"example.com/backtest/data"
	"example.com/backtest/engine/internal/account"
	"example.com/backtest/engine/internal/timeline"
)

// timetable lays out the schedule. An account opens on the decision of delay closes before, scheduled or not.
func (s Schedule) timetable(m *data.Market, opening, delay int) *account.Timetable {
	delay = min(delay, m.Periods()+1) // beyond that no decision falls due
	t := &account.Timetable{Opening: opening, Delay: delay, Decides: s.closes(m, opening), Trades: make([]bool, m.Periods()+1)}
	if opening >= delay {
		t.Decides[opening-delay] = true
	}
	for now := range t.Trades {
		if now >= delay {
			t.Trades[now] = t.Decides[now-delay]
		} else { // the starting weights stand in for the decisions before the data
			t.Trades[now] = now == 0 || now == opening || s.counts(now-delay-opening)
		}
	}
	return t
}

// openAt lays out the simulator's timetables for accounts that open at a close.
func (s *Simulator) openAt(opening int) {
	schedule, last := s.rules.Schedule, s.market.Periods()
	s.rules.ScoreFrom = opening
	s.timetable = schedule.timetable(s.market, opening, s.rules.Delay)
	s.late = schedule.timetable(s.market, opening, s.timetable.Delay+1)
	s.prompt = schedule.timetable(s.market, opening, 0)
	s.decisions = make([]bool, last+1)
	for now := range s.decisions {
		tradesStart := now <= s.late.Delay && (s.timetable.Trades[now] || s.late.Trades[now])
		s.decisions[now] = s.timetable.Decides[now] || s.late.Decides[now] || tradesStart || now == last
	}
	s.findFeatures()
}

// FirstListed returns the first close at which an asset has listed and, if there are members, joined them.
func (r Rules) FirstListed(m *data.Market, column int) int {
	listed, joined := listingCloses(m)[column], timeline.Never
	for _, stay := range r.Members {
		if stay.Asset == m.Assets[column] && stay.To > listed {
			joined = min(joined, stay.From)
		}
	}
	if joined == timeline.Never {
		return listed
	}
	return max(listed, joined)
}

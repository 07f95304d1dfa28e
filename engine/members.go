package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/backtest/data"
	"example.com/backtest/option"
)

// A Membership is a stay of an asset in an index: it may be held from the close From, and is sold at the close
// To. Either waits for the asset's next price.
type Membership struct {
	Asset    string
	From, To int
}

type availability uint8

const (
	tradable availability = iota
	halted
	unlisted
)

// tradingAbsences adds to the market's absences the closes at which an asset is no member, and so counts as
// unlisted, or has no volume, and so as halted.
func (s *Simulator) tradingAbsences() (absences []data.Absence, err error) {
	m := s.market
	if s.rules.Members == nil && s.liquidity == nil {
		return m.Absences, nil
	}
	own, stays, columns := s.gaps(), make([][]Membership, len(m.Assets)), columnsByName(m.Assets)
	for _, stay := range s.rules.Members {
		column, known := columns[stay.Asset]
		if !known {
			return nil, fmt.Errorf("%q is a member, and the market has no such asset", stay.Asset)
		}
		stays[column] = append(stays[column], stay)
	}
	states := make([]availability, m.Periods()+1)
	for column := range m.Assets {
		clear(states)
		for _, a := range own[column] {
			for now := a.From; now < a.Until; now++ {
				states[now] = unlisted
				if now < a.Gone {
					states[now] = halted
				}
			}
		}
		if s.rules.Members != nil && (stays[column] != nil || !s.rules.isCash(m, column)) {
			keepStays(states, stays[column])
		}
		for now, state := range states {
			if state != tradable || !math.IsNaN(s.ImpactRate(column, now)) {
				continue
			}
			if now >= s.rules.ScoreFrom && now < m.Periods() && volumesEndBy(m.Volumes[column], now) {
				return nil, option.Errorf("%w: those of %q end before %s, where it has a price; add them, or leave it out with {Exclude}",
					ErrVolumes, m.Assets[column], m.CloseName(now))
			}
			states[now] = halted
		}
		absences = appendAbsences(absences, column, states)
	}
	slices.SortFunc(absences, func(a, b data.Absence) int { return cmp.Or(a.From-b.From, a.Asset-b.Asset) })
	return absences, nil
}

func absencesByColumn(m *data.Market) [][]data.Absence {
	byColumn := make([][]data.Absence, len(m.Assets))
	for _, a := range m.Absences {
		byColumn[a.Asset] = append(byColumn[a.Asset], a)
	}
	return byColumn
}

func keepStays(states []availability, stays []Membership) {
	member := false
	for now, state := range states {
		if state != halted {
			member = state == tradable && slices.ContainsFunc(stays, func(s Membership) bool { return s.From <= now && now < s.To })
		}
		if !member {
			states[now] = unlisted
		}
	}
}

func appendAbsences(absences []data.Absence, column int, states []availability) []data.Absence {
	skip := func(now int, state availability) int {
		for now < len(states) && states[now] == state {
			now++
		}
		return now
	}
	for from := skip(0, tradable); from < len(states); {
		gone := skip(from, halted)
		until := skip(gone, unlisted)
		absences, from = append(absences, data.Absence{Asset: column, From: from, Gone: gone, Until: until}), skip(until, tradable)
	}
	return absences
}

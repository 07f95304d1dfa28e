package engine

import "math"

// Halts counts the scored closes at which listed assets could not be traded.
type Halts struct {
	// Closes had some asset halted, and Frozen all.
	Closes, Frozen int
	// Assets were halted at some time. NoVolume of them were so, at least once, although they had a price.
	Assets, NoVolume int
}

// Halts counts those of the market under the rules.
func (s *Simulator) Halts() (h Halts) {
	halted, noVolume := map[int32]bool{}, map[int32]bool{}
	for now, e := range s.timeline.Periods(s.rules.ScoreFrom) {
		assets := s.timeline.Halted(now)
		if len(assets) == 0 {
			continue
		}
		h.Closes++
		if len(assets) >= s.investments(e) {
			h.Frozen++
		}
		for _, i := range assets {
			column := e.Columns[i]
			halted[column] = true
			if math.IsNaN(s.ImpactRate(int(column), now)) && s.unpricedCloses(column, now, now) == 0 {
				noVolume[column] = true
			}
		}
	}
	h.Assets, h.NoVolume = len(halted), len(noVolume)
	return h
}

// unpricedCloses counts the closes from first to last at which an asset has no price.
func (s *Simulator) unpricedCloses(column int32, first, last int) (count int) {
	for _, a := range s.gaps()[column] {
		count += max(min(a.Until, last+1)-max(a.From, first), 0)
	}
	return count
}

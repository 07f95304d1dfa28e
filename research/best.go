package research

import (
	"context"
	"math"
)

// Best plays every setting and returns the winner, which is that of [Sweep.Combine], and the failures. It leaves out the
// tests and the hindsight benchmark, so RankBy must not be [ByDeflatedSharpe].
func (s Sweep) Best(ctx context.Context) (Pick, []Failure, error) {
	part, err := s.Play(ctx, Whole(), nil)
	if err == nil {
		err = s.checkSomeRan(part)
	}
	if err != nil {
		return Pick{}, nil, err
	}
	r := Result{Scores: part.Scores, Failures: part.Failures, RankBy: s.RankBy}
	winner := r.Top(1)[0]
	return Pick{winner, r.Criterion(winner)}, part.Failures, nil
}

// IsMeasured reports that the setting has the measure and did not lose everything. If a winner is not, no setting is.
func (p Pick) IsMeasured() bool { return !math.IsInf(p.Criterion, -1) }

// Package diagnostics measures how well a signal's scores foretell the returns that follow them.
package diagnostics

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/backtest/engine"
	"example.com/backtest/metrics"
	"example.com/backtest/strategies"
	"example.com/backtest/strategies/signal"
)

// Horizons are the numbers of periods ahead at which a signal is judged.
var Horizons = [...]int{1, 5, 21, 63}

// Quantiles is the number of equal parts into which the assets are cut by their scores.
const Quantiles = 5

// A Signal is the diagnostics of one, taken at the closes where the run decides. A figure that is not defined is NaN.
type Signal struct {
	// Name is the signal as a spec writes it. IsGiven reports that it came from the user.
	Name    string
	IsGiven bool
	// Horizons has an element for each of the package's.
	Horizons [len(Horizons)]Horizon
	// Autocorrelation is the mean rank correlation with the last decision's scores, and Coverage the mean share of the
	// listed assets that have a score.
	Autocorrelation, Coverage float64
	// Decisions has the figures of each close.
	Decisions []Decision
	// Parts names the signals that a learnt signal weighs, or is nil.
	Parts []string
}

// A Horizon has a signal's mean figures at some number of periods ahead.
type Horizon struct {
	Periods int
	// IC is the information coefficient: the mean of Spearman's correlation between the score and the return ahead.
	IC, TStatistic float64
	// Quantiles holds the mean return ahead of each part of the assets, from the lowest scores up, less the mean of all.
	Quantiles [Quantiles]float64
}

// A Decision has a signal's figures at one close.
type Decision struct {
	Close int
	// IC has an element for each of the horizons.
	IC [len(Horizons)]float64
	// Growth is that of equal weights in each part of the assets, up to the next decision or the end of the data. It is
	// 1 if no two scores differ.
	Growth [Quantiles]float64
	// Weights are those of a learnt signal's parts, or nil.
	Weights []float64

	quantiles                 [len(Horizons)][Quantiles]float64
	autocorrelation, coverage float64
}

// Measure diagnoses one of [strategies.Spec.Signals] on a run's market and schedule.
func Measure(ctx context.Context, sim *engine.Simulator, spec strategies.Spec) (*Signal, error) {
	var feed *signal.Feed
	start := func(u *engine.Universe) (engine.Strategy, error) {
		feed = &signal.Feed{Universe: u}
		scores, err := spec.Scores(feed)
		return scorer{feed, scores}, err
	}
	s := &Signal{Name: spec.Text, IsGiven: spec.Definition.IsOwn(), Parts: spec.LearntFrom()}
	queue := newQueue(sim.Market())
	err := sim.Consult(ctx, start, func(at engine.Advice) bool {
		if at.Scored && at.Close < sim.Market().Periods() {
			d := Decision{Close: at.Close}
			if s.Parts != nil {
				d.Weights = slices.Clone(feed.Learnt)
			}
			queue.add(d, at.Columns, at.Values, feed.Universe.Cash() >= 0)
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	s.Decisions = queue.finish()
	s.average()
	return s, nil
}

// A scorer names a signal's scores where a strategy would name weights.
type scorer struct {
	*signal.Feed
	scores signal.Func
}

func (s scorer) Target(c *engine.Close) ([]float64, error) {
	s.Update(c)
	if !c.Decides {
		return nil, nil
	}
	return s.scores(c), nil
}

// defined returns a figure at each decision that has it, and those decisions' closes.
func (s *Signal) defined(figure func(*Decision) float64) (values []float64, closes []int) {
	for i := range s.Decisions {
		if value := figure(&s.Decisions[i]); !math.IsNaN(value) {
			values, closes = append(values, value), append(closes, s.Decisions[i].Close)
		}
	}
	return values, closes
}

func (s *Signal) average() {
	mean := func(figure func(*Decision) float64) float64 {
		values, _ := s.defined(figure)
		return stat.Mean(values, nil)
	}
	s.Autocorrelation = mean(func(d *Decision) float64 { return d.autocorrelation })
	s.Coverage = mean(func(d *Decision) float64 { return d.coverage })
	for h, periods := range Horizons {
		ics, closes := s.defined(func(d *Decision) float64 { return d.IC[h] })
		s.Horizons[h] = Horizon{Periods: periods, IC: stat.Mean(ics, nil), TStatistic: tStatistic(ics, overlap(closes, periods))}
		for q := range Quantiles {
			s.Horizons[h].Quantiles[q] = mean(func(d *Decision) float64 { return d.quantiles[h][q] })
		}
	}
}

// overlap returns the most later closes that fall within one close's horizon.
func overlap(closes []int, horizon int) (most int) {
	first := 0
	for i, at := range closes {
		for at-closes[first] >= horizon {
			first++
		}
		most = max(most, i-first)
	}
	return most
}

// tStatistic is that of the mean of some values, each of which overlaps so many of the next. Newey and West's weights fall
// with the lag, so it takes four times the overlap for them to leave out under a tenth of the variance. With so many lags the
// estimate is itself noisy. The statistic is therefore scaled by 1.96 over its own critical value at 5%, which Kiefer and
// Vogelsang (2005) give as a cubic in the lags' share of the sample. That value is for an overlap that is short beside the
// sample, and is widened by the overlap's share of it.
func tStatistic(values []float64, overlap int) float64 {
	count := len(values)
	if count < 4*(overlap+1) {
		return math.NaN()
	}
	mean, lags := stat.Mean(values, nil), 4*overlap+metrics.UsualLags(count)
	deviations := make([]float64, count)
	for i, value := range values {
		deviations[i] = value - mean
	}
	b := min(float64(lags+1)/float64(count), 1)
	critical := (1.96 + b*(2.9694+b*(0.4160-b*0.5324))) * (1 + float64(overlap)/float64(count))
	return mean * float64(count) / math.Sqrt(metrics.NeweyWest(deviations, lags)) * 1.96 / critical
}

// The least IC and t statistic, in size, of a signal that is taken to have the future in it.
const (
	LeakIC         = 0.2
	LeakTStatistic = 5
)

// Leak returns the horizon with the largest IC among those at which a user's signal is too good to be true, or nil.
func (s *Signal) Leak() (worst *Horizon) {
	for i, h := range s.Horizons {
		leaks := s.IsGiven && math.Abs(h.IC) > LeakIC && math.Abs(h.TStatistic) > LeakTStatistic
		if leaks && (worst == nil || math.Abs(h.IC) > math.Abs(worst.IC)) {
			worst = &s.Horizons[i]
		}
	}
	return worst
}

// Held returns the index of the horizon that is nearest, by ratio, to the mean time between decisions.
func (s *Signal) Held() (nearest int) {
	if len(s.Decisions) < 2 {
		return len(Horizons) - 1
	}
	spacing := float64(s.Decisions[len(s.Decisions)-1].Close-s.Decisions[0].Close) / float64(len(s.Decisions)-1)
	for nearest+1 < len(Horizons) && spacing*spacing > float64(Horizons[nearest]*Horizons[nearest+1]) {
		nearest++
	}
	return nearest
}

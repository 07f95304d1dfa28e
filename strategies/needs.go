package strategies

import (
	"math"

	"example.com/backtest/engine"
)

// These are the [Definition.Needs] of the strategies that take more than a few vectors. A test compares each
// estimate with the bytes that the strategy allocates.

type needsFunc = func(Settings, engine.Size) engine.Needs

// needs adds a spec's experts to what it declares.
func (s Spec) needs(z engine.Size) (needs engine.Needs) {
	d := s.Definition
	if d.Needs != nil {
		needs = d.Needs(s.Settings, z)
	}
	if sides := s.sides(); z.TwoBooks && (sides == engine.MirroredBooks || sides == engine.GradientBooks) {
		needs = needs.Plus(needs)
	}
	for _, expert := range s.Settings.Experts() {
		needs = needs.Plus(z.Of(expert))
	}
	return needs
}

// pastBytes returns the memory that the engine needs to show a strategy this many past periods. It needs none
// unless assets list or delist.
func pastBytes(z engine.Size, periods float64) float64 {
	if !z.Changes {
		return 0
	}
	return 8 * min(2*periods, z.Periods) * z.Assets
}

// overWindow is for a strategy that keeps the given number of copies of a window of the past.
func overWindow(parameter string, copies float64) needsFunc {
	return func(s Settings, z engine.Size) engine.Needs {
		window := min(s.Number(parameter), z.Periods)
		return engine.Needs{Bytes: 8*copies*window*z.Assets + pastBytes(z, window), Remedy: "lower " + parameter}
	}
}

// quadraticNeeds counts a square system with one equation for each period of the window or for each asset,
// whichever are fewer.
func quadraticNeeds(s Settings, z engine.Size) engine.Needs {
	window := min(s.Number("window"), z.Periods)
	system := min(window, z.Assets)
	return overWindow("window", 2)(s, z).Plus(engine.Needs{Bytes: 8 * 2 * system * system})
}

// optimizerNeeds counts every row of the covariance, and a factor for all the assets.
func optimizerNeeds(s Settings, z engine.Size) engine.Needs {
	return overWindow("window", 1.5)(s, z).Plus(engine.Needs{Bytes: 8 * 3 * z.Assets * z.Assets, Scattered: true})
}

func medianNeeds(s Settings, z engine.Size) engine.Needs {
	window := min(s.Number("window"), z.Periods)
	return overWindow("window", 3)(s, z).Plus(engine.Needs{Bytes: 8 * window * window})
}

// anticorNeeds counts, on each core, the claims of one group of assets, with room for the ties that enlarge a group.
// An expert starts only once two of its windows have passed.
func anticorNeeds(s Settings, z engine.Size) engine.Needs {
	n, window := z.Assets, s.Number("window")
	started := min(window, z.Periods/2)
	return engine.Needs{Bytes: 8 * n * (5*window + min(z.Cores, max(started-1, 0))*(min(n, 96+n/8)+4*started))}
}

// newtonNeeds counts the gradients, which ons keeps until the matrix of their products would take less room.
func newtonNeeds(_ Settings, z engine.Size) engine.Needs {
	n := z.Assets
	kept := min(z.Periods, max(n, 1<<22/n))
	if n < 100 { // it starts with the matrix
		kept = 0
	}
	if kept < z.Periods {
		return engine.Needs{Bytes: 8 * n * (kept + n), Scattered: true}
	}
	const held = 700 // about how many assets ever have weight, and so a row of the matrix
	return engine.Needs{Bytes: 8 * n * (100 + 1.5*kept + min(n/2, held)), Scattered: true}
}

func universalNeeds(s Settings, z engine.Size) engine.Needs {
	samples := s.Number("samples")
	return engine.Needs{Bytes: 8 * 2 * samples * (z.Assets + 1), Remedy: "lower samples"}
}

// heldAssets is about how many assets a log-optimal portfolio holds. The solver copies the past of each.
const heldAssets = 8

func leaderNeeds(_ Settings, z engine.Size) engine.Needs {
	return engine.Needs{Bytes: 8*z.Periods*min(z.Assets, heldAssets) + pastBytes(z, z.Periods)}
}

// regularizedLeaderNeeds supposes that relatives vary by 2%, so that after t periods the pull spreads the weight over
// about 100 lambda / √t more assets. The solver keeps the past of each, and a few square matrices of them.
func regularizedLeaderNeeds(s Settings, z engine.Size) engine.Needs {
	held := func(t float64) float64 { return min(z.Assets, heldAssets+100*s.Number("lambda")/math.Sqrt(t)) }
	return engine.Needs{Bytes: 8*(z.Periods*held(z.Periods)+4*held(1)*held(1)) + pastBytes(z, z.Periods), Remedy: "lower lambda"}
}

// patternNeeds counts experts for each window from the shortest to the longest. Given the number of values in a
// pattern, share estimates the fraction of past periods that an expert matches.
func patternNeeds(s Settings, z engine.Size, shortest, levels float64, share func(values float64) float64) engine.Needs {
	n, longest := z.Assets, s.Number("window")
	needs := engine.Needs{Bytes: 8*z.Periods*longest + pastBytes(z, z.Periods), Remedy: "lower window"}
	for window := shortest; window <= longest; window++ {
		matched := share(window * n)
		needs.Bytes += 8 * (z.Periods*(5+matched*min(n, heldAssets)) + (levels+6)*n)
	}
	return needs
}

// correlatedShare returns the chance that two patterns, each of some number of independent values, correlate by more than rho.
func correlatedShare(rho float64) func(float64) float64 {
	return func(values float64) float64 { return math.Erfc(rho*math.Sqrt(values/2)) / 2 }
}

func cornNeeds(s Settings, z engine.Size) engine.Needs {
	return patternNeeds(s, z, s.Number("window"), 1, correlatedShare(s.Number("rho")))
}

func cornUniformNeeds(s Settings, z engine.Size) engine.Needs {
	return patternNeeds(s, z, 1, 1, correlatedShare(s.Number("rho")))
}

func cornTopNeeds(s Settings, z engine.Size) engine.Needs {
	return patternNeeds(s, z, 1, s.Number("levels"), correlatedShare(0))
}

// kernelNeeds supposes that relatives vary by 2%, so that nearly all patterns are within the radius or nearly none.
func kernelNeeds(s Settings, z engine.Size) engine.Needs {
	return patternNeeds(s, z, 1, s.Number("levels"), func(values float64) float64 {
		if s.Number("c") < 0.02*math.Sqrt(2*values) {
			return 0
		}
		return 1
	})
}

func nearestNeeds(s Settings, z engine.Size) engine.Needs {
	return patternNeeds(s, z, 1, s.Number("levels"), func(float64) float64 { return 0.52 })
}

// historyNeeds counts the copies of the expert that flh runs besides the oldest: about two for each lifetime 4, 8, 16 and so on.
func historyNeeds(s Settings, z engine.Size) (needs engine.Needs) {
	for copies := z; copies.Periods >= 4; copies.Periods /= 2 {
		one := copies.Of(s.Experts()[0])
		needs = needs.Plus(one).Plus(one)
	}
	return needs
}

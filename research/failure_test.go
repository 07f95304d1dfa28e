package research

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/backtest/data"
	"example.com/backtest/engine"
)

// fragile is a grid whose setting i holds asset i, and names NaN from the close failsAt[i] on.
type fragile struct{ failsAt []int }

func (f fragile) Len() int { return len(f.failsAt) }

func (f fragile) Entry(setting int) (engine.Entry, error) {
	return engine.Entry{Label: fmt.Sprint("asset", setting), New: func(u *engine.Universe) (engine.Strategy, error) {
		s := &overflowing{failsAt: f.failsAt[setting]}
		s.Weights = make([]float64, u.Size())
		s.Weights[setting] = 1
		return s, nil
	}}, nil
}

type overflowing struct {
	engine.Portfolio
	failsAt int
}

func (s *overflowing) Observe(p *engine.Period) {
	if p.Number == s.failsAt {
		s.Weights[0] = math.NaN()
	}
}

func fragileSweep(t *testing.T, failsAt ...int) Sweep {
	t.Helper()
	e := experiment(t, data.Synthetic{Assets: 3, Periods: 160}, "crp")
	e.RankBy = ByWealth
	s := prepare(t, e)
	s.Grid = fragile{failsAt}
	return s
}

func TestAFailedSettingIsRecordedAndChangesNoEarlierPick(t *testing.T) {
	const never, late = -1, 125
	train, _ := ParseLength("20")
	for _, windows := range []Windows{{}, {Train: train, Expanding: true}} {
		s := fragileSweep(t, never, never, never)
		s.Windows = windows
		sound := combine(t, s, playShard(t, s, Whole()))
		best, _ := sound.WalkForward.InUse(late)
		s.Grid.(fragile).failsAt[best.Setting] = late
		r := combine(t, s, playShard(t, s, Shard{2, 2}), playShard(t, s, Shard{1, 2}))

		want := []Failure{{best.Setting, "period 125: its arithmetic failed: a weight is NaN"}}
		if !slices.Equal(r.Failures, want) || r.Winner == best.Setting || !math.IsNaN(r.Scores[best.Setting].LogWealth) {
			t.Errorf("the failures are %v, and the winner is %d", r.Failures, r.Winner)
		}
		if other := (best.Setting + 1) % 3; r.Scores[other].LogWealth != sound.Scores[other].LogWealth {
			t.Errorf("the failure changed setting %d", other)
		}
		for i, s := range r.WalkForward.Switches {
			if s.Close <= late && s != sound.WalkForward.Switches[i] || s.Close > late && s.Setting == best.Setting {
				t.Errorf("with %+v, the pick at close %d is %d", windows, s.Close, s.Setting)
			}
		}
	}
}

func TestASweepWhoseSettingsAllFailIsAnError(t *testing.T) {
	s := fragileSweep(t, 7, 3)
	_, err := s.Combine(t.Context(), []*Part{playShard(t, s, Whole())})
	if err == nil || !strings.Contains(err.Error(), "every setting failed; asset0: period 7") {
		t.Errorf("the error is %v", err)
	}
}

func TestAShardKeepsItsFailures(t *testing.T) {
	s, dir := fragileSweep(t, -1, 3), t.TempDir()
	part := playShard(t, s, Whole())
	var header, body bytes.Buffer
	err := Save(&header, &body, s.Experiment, part)
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, HeaderFile), header.Bytes(), 0o644),
		os.WriteFile(filepath.Join(dir, BodyFile), body.Bytes(), 0o644))
	if err != nil {
		t.Fatal(err)
	}
	_, parts, err := Load([]string{dir})
	if err != nil || len(part.Failures) != 1 || !slices.Equal(parts[0].Failures, part.Failures) {
		t.Errorf("%v came back as %v, with the error %v", part.Failures, parts, err)
	}
}

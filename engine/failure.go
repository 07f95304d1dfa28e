package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// ErrArithmetic marks the error of a strategy whose arithmetic has broken down, as by an overflow. A sweep records such a
// setting as failed, and goes on with the others.
var ErrArithmetic = errors.New("its arithmetic failed")

// CheckFinite returns an [ErrArithmetic] if some weights are infinite or not numbers.
func CheckFinite(weights []float64) error {
	if i := slices.IndexFunc(weights, func(w float64) bool { return !(math.Abs(w) <= math.MaxFloat64) }); i >= 0 {
		return fmt.Errorf("%w: a weight is %v", ErrArithmetic, weights[i])
	}
	return nil
}

// A Failure is the close at which a strategy's arithmetic failed, and the error.
type Failure struct {
	Close int
	Err   error
}

// outliveFailure takes the error of a close, and any weights that caused it. If the entry may fail and its arithmetic has,
// the strategy is asked nothing more and its account keeps what it holds. Any other error is returned.
func (t *trader) outliveFailure(weights []float64, err error) error {
	if notFinite := CheckFinite(weights); notFinite != nil {
		err = notFinite
	}
	if !t.mayFail || !errors.Is(err, ErrArithmetic) {
		return err
	}
	t.failure = &Failure{t.universe.at.Now, err}
	t.strategy = retired{t.strategy}
	return t.plan(nil)
}

// A retired strategy never trades, and is only left to be closed.
type retired struct{ strategy Strategy }

func (retired) Observe(*Period)                  {}
func (retired) Target(*Close) ([]float64, error) { return nil, nil }

func (r retired) Close() error { return CloseStrategy(r.strategy) }

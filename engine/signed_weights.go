package engine

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"example.com/backtest/engine/internal/account"
	"example.com/backtest/internal/vec"
	"example.com/backtest/option"
)

// This file holds a strategy's signed weights to the run's exposure.

// ExposureOf returns the sides of some weights.
func ExposureOf(weights []float64) Exposure {
	long, short := account.Sides(weights)
	return Exposure{long, short}
}

// Flags returns the options that give the exposure, rounded up, for an [option.Errorf].
func (e Exposure) Flags() string {
	size := func(share float64) string {
		return strconv.FormatFloat(math.Abs(math.Ceil(share*1e6-1e-3))/1e4, 'f', -1, 64) + "%%"
	}
	return "{Long} " + size(e.Long) + " {Short} " + size(e.Short)
}

// DropCash sets the last weight, which is that of the asset CASH, to 0. It must be 0 already, or what the others leave.
func DropCash(weights []float64, rounding float64) error {
	last := len(weights) - 1
	given, left := weights[last], 1-vec.Sum(weights[:last])
	if given != 0 && !(math.Abs(given-left) <= rounding) {
		return fmt.Errorf("CASH has the weight %s, but the others leave %s; correct them, or leave CASH out", percent(given), percent(left))
	}
	weights[last] = 0
	return nil
}

// Admit takes up to some rounding out of a user's weights, in place, so that they keep the exposure. If they are
// further off, its error gives the options that would admit them. The weights must not include that of CASH.
func (e Exposure) Admit(weights []float64, anyNet bool, rounding float64) error {
	own := ExposureOf(weights)
	if !(own.Long+own.Short <= math.MaxFloat64) {
		return errors.New("the weights are not all finite")
	}
	fits := own.Long <= e.Long+rounding && own.Short <= e.Short+rounding
	if !fits || !anyNet && math.Abs(own.Net()-e.Net()) > rounding {
		remedy := own.Flags()
		if fits {
			remedy = "{Cash} to let them add up to other than " + percent(e.Net()) + "%, or else " + remedy
		}
		return option.Errorf("the weights are %s long and %s short; correct them, or give "+remedy, percent(own.Long), percent(own.Short))
	}
	long, short := min(own.Long, e.Long), min(own.Short, e.Short)
	switch {
	case anyNet:
	case own.Long > 0:
		long = max(e.Net()+short, 0)
	default:
		short = max(-e.Net(), 0)
	}
	account.ScaleSides(weights, weights, long, short)
	return nil
}

// AdmitSigned is [Exposure.Admit] for the listed assets' weights in a run with leverage. They may include that of CASH.
func (u *Universe) AdmitSigned(weights []float64, rounding float64) error {
	if u.Cash() >= 0 {
		if err := DropCash(weights, rounding); err != nil {
			return err
		}
	}
	return u.Exposure().Admit(weights, u.signed.AnyNet, rounding)
}

// setSignedTarget takes a strategy's signed weights as its target.
func (t *trader) setSignedTarget(weights []float64) error {
	u := t.universe
	if weights == nil {
		t.named.Weights = nil
		return nil
	}
	if len(weights) != u.Size() {
		return fmt.Errorf("%d weights for %d assets", len(weights), u.Size())
	}
	least := account.Negligible
	if t.isOwn {
		least = Rounding
	}
	t.rounded = vec.Resize(t.rounded, len(weights))
	t.named.SetSigned(t.rounded, weights, u.Cash(), least)
	e := u.Exposure()
	if t.traits.HoldsCash { // an expert's holdings may have drifted past the exposure
		e = Exposure{math.MaxFloat64, math.MaxFloat64}
	}
	anyNet := t.mayHoldCash
	rounding := 1e-9*(1+e.Long+e.Short) + least*float64(len(weights))
	long, short := t.named.Long, t.named.Short
	if long <= e.Long+1e-9 && short <= e.Short+1e-9 && (anyNet || math.Abs(long-short-e.Net()) <= 1e-9) {
		return nil
	}
	err := e.Admit(t.rounded, anyNet, rounding)
	t.named.SetSigned(t.rounded, t.rounded, u.Cash(), 0)
	return err
}

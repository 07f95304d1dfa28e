package quantity

import (
	"testing"

	"example.com/backtest/engine"
)

func FuzzFee(f *testing.F) {
	for _, seed := range []string{"10bp", "0.1 %", "0.001", "-1e-3BPS", "1e999999999%"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		fee, err := ParseFee(typed)
		if again, _ := ParseFee(FormatRate(fee)); err == nil && !(fee >= 0 && fee <= engine.MaxFee && again == fee) {
			t.Errorf("%q gives %v", typed, fee)
		}
	})
}

func TestSpellingsOfARateAgree(t *testing.T) {
	for _, typed := range []string{"7bp", "7 BPS", "0.07%", "0.0007", "7e-4", ".07 %"} {
		if fee, err := ParseFee(typed); fee != 0.0007 || err != nil {
			t.Errorf("%q gives %v, %v", typed, fee, err)
		}
	}
}

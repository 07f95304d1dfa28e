package main

import (
	"regexp"
	"strings"
	"testing"

	"example.com/backtest/engine"
)

func FuzzConfig(f *testing.F) {
	for _, seed := range []string{"data = ['a.csv']\nfee = '10bp'\ndelay = 1_0\nfrom = 2020-01-02\ncash = true", "[table]\na.b = {c = [[1]]}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		settings, err := parseConfig(document)
		for _, s := range settings {
			if err == nil && !regexp.MustCompile(`^[1-9]\d*:[1-9]\d*$`).MatchString(s.place) {
				t.Errorf("%q is at %s", s.name, s.place)
			}
		}
	})
}

func FuzzFee(f *testing.F) {
	for _, seed := range []string{"10bp", "0.1 %", "0.001", "-1e-3BPS", "1e999999999%"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		if fee, err := parseFee(typed); err == nil && !(fee >= 0 && fee <= engine.MaxFee) {
			t.Errorf("%q gives %v", typed, fee)
		}
	})
}

func TestSpellingsOfARateAgree(t *testing.T) {
	for _, typed := range []string{"7bp", "7 BPS", "0.07%", "0.0007", "7e-4", ".07 %"} {
		if fee, err := parseFee(typed); fee != 0.0007 || err != nil {
			t.Errorf("%q gives %v, %v", typed, fee, err)
		}
	}
}

func TestProgressEstimatesTheTimeLeft(t *testing.T) {
	if line := progressLine([]float64{0.2, 0.21, 0.22, 0.23, 0.25}); !strings.HasSuffix(line, "25%  about 15s left") {
		t.Error(line)
	}
}

package data

import (
	"math"
	"slices"
	"testing"
)

func TestLoadRiskFree(t *testing.T) {
	days := func(rate, days float64) float64 { return math.Pow(1+rate, days/252) }
	month := func(rate float64) float64 { return math.Pow(1+rate, 1.0/12) }
	stepped := []float64{days(0.02, 1), days(0.02, 0.75) * days(0.05, 0.25), days(0.05, 1)}
	const factors = "Made from a database||,Mkt-RF,SMB,RF|202105,0.29,-0.25,0.31|202106,2.75,1.70,0.60|" +
		"202107,1.27,-3.99,0.20|| Annual Factors|,Mkt-RF,SMB,RF|2021,23.56,-3.89,4.04"
	may, june := math.Pow(1.0031, 1.0/31), math.Pow(1.006, 1.0/30)
	for name, c := range map[string]struct {
		market, rates string
		unit          string
		want          []float64
	}{
		"percent signs": {aroundWeekend, "date,rate|2021-01-01,2%|2021-05-31,5%|2021-06-02,9%", "", stepped},
		"plain percent": {aroundWeekend, "date;rate|31.05.2021;5,0|01.01.2021;2,0", "", stepped},
		"fractions":     {aroundWeekend, "date,rate|2021-01-01,0.02|2021-05-31,0.05", ":unit=fraction", stepped},
		"low, from FRED": {aroundWeekend, "DATE,DTB3|2021-05-27,0.02|2021-05-28,.",
			"", []float64{days(2e-4, 1), days(2e-4, 1), days(2e-4, 1)}},
		"months count":  {monthEnds, "date,rate|2021-04-30,3%|2021-06-30,6%", "", []float64{month(0.03), month(0.03), month(0.06)}},
		"French":        {monthEnds, factors, "", []float64{1.0031, 1.006, 1.002}},
		"French, daily": {aroundWeekend, factors, "", []float64{may, may * may * may * june, june}},
		"French, alone": {monthEnds, ",RF|202105,0.31|202106,0.60|202107,0.20", "", []float64{1.0031, 1.006, 1.002}},
		"month starts": {monthEnds, "date,rf|2021-05-01,0.01|2021-06-01,0.02|2021-07-01,0.03",
			":unit=period-fraction", []float64{1.01, 1.02, 1.03}},
	} {
		got, reading, err := LoadRiskFree(t.Context(), sideFile(t, c.rates)+c.unit, mustLoad(t, rows(c.market), Options{}), Options{})
		if err != nil || !slices.EqualFunc(got, c.want, func(rate, growth float64) bool { return near(1+rate, growth, 1e-13) }) ||
			reading.Inputs[0].SHA256 == "" {
			t.Errorf("%s: %v, %v; want %v", name, got, err, c.want)
		}
	}
	for rates, problem := range map[string]string{
		"date,rate|2021-01-01,0.05":                ":unit=",
		"date,RF|2021-04,0.4|2021-05,0.4":          ":unit=",
		"date,rate|2021-05-28,2%":                  "a later --from",
		",RF|202106,0.60|202107,0.20":              "a later --from",
		",RF|202103,0.60|202104,0.20":              "--to 2021-04-30",
		"date,a,b|2021-01-01,2,3":                  ":column=... with one of a, b",
		"rate|2%|3%":                               "has no dates",
		"date,rate|2021-01-01,2%|2021-02-01,-100%": "line 3, column 2",
	} {
		_, _, err := LoadRiskFree(t.Context(), sideFile(t, rates), mustLoad(t, rows(aroundWeekend), Options{}), Options{})
		wantError(t, err, problem)
	}
}

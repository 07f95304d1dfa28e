package cells

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestNumbers(t *testing.T) {
	for text, want := range map[string]float64{
		"1,234.5": 1234.5, "1.234,5": 1234.5, "1 234,5": 1234.5, "1\u00a0234,5": 1234.5, "1'234.5": 1234.5, "1,23,456.5": 123456.5,
		"1.234.567": 1234567, "0,125": 0.125, "$12.50": 12.5, "-$12.50": -12.5, "12,50 €": 12.5, "12,50 \x80": 12.5, "R$ 3,5": 3.5,
		"(1.5)": -1.5, "−1.5": -1.5, "1.5-": -1.5, "+.5": 0.5, "5.": 5, "1,5E-3": 0.0015, "USD 7": 7, "2.5 %": 2.5,
	} {
		if n, err := new(NumberParser).Parse([]byte(text)); err != nil || n.Value != want {
			t.Errorf("%q is %v, %v; want %v", text, n.Value, err, want)
		}
	}
	for text := range strings.SplitSeq("abc|1.2.3|1,23,4|12 34|1e|--1|0x10|1_000|1.5_0|about 3|3M|1e999|inf|#DIV/0!|1-2|1.234,567,890",
		"|") {
		if n, err := new(NumberParser).Parse([]byte(text)); err == nil {
			t.Errorf("%q was read as %v", text, n.Value)
		}
	}
}

// checkScan holds the fast path to strconv, and reports whether it took the cell.
func checkScan(t *testing.T, cell string) bool {
	text := append(make([]byte, 0, len(cell)+3+Slack), cell+",x\n"...)
	var got [2]float64
	taken, _, _ := ScanPlain(got[:], text, 0, ',', '.')
	if taken == 0 {
		return false
	}
	cell = strings.Trim(string(text[:bytes.IndexAny(text, ",\n")]), " \"\r")
	want, err := strconv.ParseFloat(cell, 64)
	if cell == "" && !math.IsNaN(got[0]) || cell != "" && (err != nil || math.Float64bits(got[0]) != math.Float64bits(want)) {
		t.Fatalf("%q is %v, want %v, %v", cell, got[0], want, err)
	}
	return true
}

func TestScanIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const trials = 200_000
	taken := 0
	for range trials {
		x := random.NormFloat64() * math.Pow10(random.IntN(10)-3)
		if checkScan(t, strconv.FormatFloat(x, 'f', -1, 64)) {
			taken++
		}
		checkScan(t, strconv.FormatFloat(x, 'f', random.IntN(26), 64))
		// Exactly halfway between two floats, where rounding is hardest.
		checkScan(t, strconv.Itoa(1<<50+random.IntN(1<<50))+[]string{".125", ".375", ".1251", ".124"}[random.IntN(4)])
	}
	if taken < trials*97/100 {
		t.Errorf("the fast path took only %d of %d full-precision numbers", taken, trials)
	}
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"1.5", "-", "-0.00012345678901234567", `"12"`, "1.234,5 €", "18446744073709551616.5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		checkScan(t, cell)
		n, err := (&NumberParser{Mark: Point}).Parse([]byte(cell))
		if want, plainErr := strconv.ParseFloat(cell, 64); err == nil && plainErr == nil && !math.IsNaN(want) && n.Value != want {
			t.Fatalf("%q is %v, want %v", cell, n.Value, want)
		}
	})
}

package metrics

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func checkShortest(t *testing.T, x float64) {
	if got, want := string(appendShortest(nil, x)), strconv.FormatFloat(x, 'g', -1, 64); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}

func TestShortestMatchesStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	around := func(x float64) {
		for _, y := range []float64{x, -x, math.Nextafter(x, 0), math.Nextafter(x, 1e9)} {
			checkShortest(t, y)
		}
	}
	for power := -20; power < 25; power++ {
		around(math.Pow10(power))
		around(math.Ldexp(1, power))
	}
	for range 100_000 {
		around(math.Pow(10, 12*random.Float64()-5))
		around(float64(random.IntN(1e7)) / math.Pow10(random.IntN(11)))
		around(math.Ldexp(float64(random.Int64N(1<<random.IntN(53))), -random.IntN(50))) // with exact ties
	}
}

func FuzzShortest(f *testing.F) {
	f.Add(1.05)
	f.Fuzz(checkShortest)
}

func BenchmarkShortest(b *testing.B) {
	values, text := randomGrowth(1, 1<<14), make([]byte, 0, 32)
	for i := 0; b.Loop(); i++ {
		appendShortest(text, values[i%len(values)])
	}
}

package shortest

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func agree(t *testing.T, x float64) {
	if got, want := Append([]byte("x="), x), strconv.AppendFloat([]byte("x="), x, 'g', -1, 64); string(got) != string(want) {
		t.Fatalf("%x is written as %s, not %s", x, got, want)
	}
}

func TestTextIsThatOfStrconv(t *testing.T) {
	around := func(x float64) {
		for _, near := range []float64{x, -x, math.Nextafter(x, 0), math.Nextafter(x, math.Inf(1))} {
			agree(t, near)
		}
	}
	for power := -1075; power <= 1024; power++ {
		around(math.Ldexp(1, power))
		around(math.Pow10(power / 3))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		around(math.Float64frombits(random.Uint64()))
		around(math.Exp(8 * random.NormFloat64()))
		few := float64(random.Uint64() >> random.IntN(64))
		around(few / math.Pow10(random.IntN(23)))
		around(math.Ldexp(few, -random.IntN(30))) // some of these lie halfway between two decimals
	}
}

func FuzzAppend(f *testing.F) {
	for _, x := range []float64{0, 1, -12.5, 1e23, 5e-324, math.NaN(), math.Inf(-1)} {
		f.Add(x)
	}
	f.Fuzz(agree)
}

func BenchmarkAppend(b *testing.B) {
	var numbers [1 << 14]float64
	for i := range numbers {
		numbers[i] = math.Exp(0.01 * rand.NormFloat64())
	}
	text := make([]byte, 0, 64)
	for i := 0; b.Loop(); i++ {
		Append(text, numbers[i%len(numbers)])
	}
}

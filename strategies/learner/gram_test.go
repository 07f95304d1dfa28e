package learner

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The largest size passes from keeping the vectors to keeping the rows.
func TestGramEqualsThePlainSum(t *testing.T) {
	for _, c := range []struct{ size, vectors, forgetEvery int }{{5, 300, 20}, {120, 500, 3}, {100, 50_000, 5000}} {
		random := rand.New(rand.NewPCG(1, 2))
		var g gram
		g.enlarge(c.size)
		const watched = 4
		want := [watched][200]float64{} // without the identity
		for step := 1; step <= c.vectors; step++ {
			if step == 70 {
				g.enlarge(c.size + 3)
			}
			if i := random.IntN(2 * watched); step%c.forgetEvery == 0 && i < g.size {
				g.forget(i)
				for row := range want {
					want[row][i] = 0
					if row == i {
						clear(want[row][:])
					}
				}
			}
			v := g.append()
			for j := range v {
				v[j] = random.NormFloat64()
			}
			for i := range want {
				for j := range v {
					want[i][j] += v[i] * v[j]
				}
				if random.IntN(1+50*i*i) > 0 {
					continue
				}
				for j, got := range g.Row(i) {
					if i == j {
						got--
					}
					if math.Abs(got-want[i][j]) > 1e-12*float64(step) {
						t.Fatalf("size %d, step %d: cell %d, %d is %v, want %v", c.size, step, i, j, got, want[i][j])
					}
				}
			}
		}
		if keepsVectors := g.past != nil; keepsVectors != (c.size == 120) {
			t.Errorf("size %d: keeps its vectors: %v", c.size, keepsVectors)
		}
	}
}

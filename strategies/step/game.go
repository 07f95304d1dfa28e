package step

import (
	"slices"

	"example.com/backtest/internal/vec"
	"example.com/backtest/simplex"
)

// A game is a matrix of losses, row by row. One player mixes its columns, and the other then picks the worst row.
type game struct {
	losses, tableau []float64
	basis           []int
}

// solve writes the best mix, by the simplex method: with the losses moved into [1, 2], it is in proportion
// to the p >= 0 of the largest sum for which no row's loss is over 1.
func (g *game) solve(mix []float64) {
	const tolerance = 1e-13
	n, rows := len(mix), len(g.losses)/len(mix)
	width := n + rows + 1
	_, least, most := vec.Range(g.losses)
	if !(most-least > 1e-300) {
		simplex.Center(mix)
		return
	}
	g.tableau, g.basis = vec.Resize(g.tableau, (rows+1)*width), vec.Resize(g.basis, rows)
	row := func(j int) []float64 { return g.tableau[j*width:][:width] }
	clear(g.tableau)
	gains := row(rows)[:width-1]
	vec.Fill(gains[:n], 1)
	for j := range rows {
		vec.AddScaled(row(j)[:n], gains[:n], g.losses[j*n:], 1/(most-least), least)
		row(j)[n+j], row(j)[width-1], g.basis[j] = 1, 1, n+j
	}
	for range 20 * width {
		_, _, gain := vec.Range(gains)
		entering := slices.Index(gains, gain)
		leaving, room := -1, vec.Ceiling
		for j := range rows {
			if r := row(j); r[entering] > tolerance && r[width-1] < room*r[entering] {
				leaving, room = j, r[width-1]/r[entering]
			}
		}
		if gain < tolerance || leaving < 0 {
			break
		}
		pivot := row(leaving)
		vec.Scale(pivot, pivot, 1/pivot[entering])
		for j := range rows + 1 {
			if r := row(j); j != leaving {
				vec.AddScaled(r, r, pivot, -r[entering], 0)
			}
		}
		g.basis[leaving] = entering
	}
	clear(mix)
	for j, column := range g.basis {
		if column < n {
			mix[column] = max(row(j)[width-1], 0)
		}
	}
	total := vec.Sum(mix)
	vec.Scale(mix, mix, 1/total)
}

//go:build unix

package main

import (
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"time"
)

// A life is the days first..end-1 on which an asset is listed.
type life struct{ first, end int }

// lives fills each of some places with one asset after another, and shuffles them all.
func lives(random *rand.Rand, days, places, assets int) []life {
	all := make([]life, places, assets)
	for i := range all {
		all[i].end = days
	}
	for len(all) < assets {
		const shortest = 20
		day, l := random.IntN(days), &all[random.IntN(len(all))]
		if day >= l.first+shortest && day <= l.end-shortest {
			all = append(all, life{day, l.end})
			l.end = day
		}
	}
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

// universe writes a whole market as CRSP does, asset by asset: 6,300 days of 20,000 assets, 4,000 at a time.
func (b *bench) universe() string {
	var days []string
	for day := time.Date(2000, 1, 3, 0, 0, 0, 0, time.UTC); len(days) < 6300; day = day.AddDate(0, 0, 1) {
		if day.Weekday() != time.Saturday && day.Weekday() != time.Sunday {
			days = append(days, day.Format(time.DateOnly))
		}
	}
	random, path := rand.New(rand.NewPCG(b.seed, 0)), b.path("universe.csv")
	market := make([]float64, len(days))
	for i := range market {
		market[i] = 0.0002 + 0.01*random.NormFloat64()
	}
	writeFile(path, func(w io.Writer) {
		text := []byte("PERMNO,date,PRC,RET\n")
		for i, l := range lives(random, len(days), 4000, 20_000) {
			price, volatility := 5+95*random.Float64(), 0.01+0.02*random.Float64()
			for day := l.first; day < l.end; day++ {
				relative := math.Exp(market[day] + volatility*(random.NormFloat64()-volatility/2))
				price *= relative
				text = append(append(append(strconv.AppendInt(text, int64(10_000+i), 10), ','), days[day]...), ',')
				text = append(strconv.AppendFloat(text, price, 'f', 4, 64), ',')
				text = append(strconv.AppendFloat(text, relative-1, 'f', 6, 64), '\n')
			}
			must(w.Write(text))
			text = text[:0]
		}
	})
	return path
}

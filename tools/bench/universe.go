//go:build unix

package main

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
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

// The size of a whole market.
const universeDays, universePlaces, universeAssets = 6300, 4000, 20_000

func weekdays(count int) (days []string) {
	for day := time.Date(2000, 1, 3, 0, 0, 0, 0, time.UTC); len(days) < count; day = day.AddDate(0, 0, 1) {
		if day.Weekday() != time.Saturday && day.Weekday() != time.Sunday {
			days = append(days, day.Format(time.DateOnly))
		}
	}
	return days
}

// universe writes a whole market as CRSP does, asset by asset. It also returns the assets' lives.
func (b *bench) universe() (string, []life) {
	days, random, path := weekdays(universeDays), rand.New(rand.NewPCG(b.seed, 0)), b.path("universe.csv")
	market := make([]float64, len(days))
	for i := range market {
		market[i] = 0.0002 + 0.01*random.NormFloat64()
	}
	all := lives(random, len(days), universePlaces, universeAssets)
	writeFile(path, func(w io.Writer) {
		text := []byte("PERMNO,date,PRC,RET\n")
		for i, l := range all {
			price, volatility := 5+95*random.Float64(), 0.01+0.02*random.Float64()
			for day := l.first; day < l.end; day++ {
				relative := math.Exp(market[day] + volatility*(random.NormFloat64()-volatility/2))
				price *= relative
				text = append(strconv.AppendFloat(appendKeys(text, i, days[day]), price, 'f', 4, 64), ',')
				text = append(strconv.AppendFloat(text, relative-1, 'f', 6, 64), '\n')
			}
			must(w.Write(text))
			text = text[:0]
		}
	})
	return path, all
}

const firstPermno = 10_000

func appendKeys(text []byte, asset int, day string) []byte {
	text = append(strconv.AppendInt(text, int64(firstPermno+asset), 10), ',')
	return append(append(text, day...), ',')
}

// sideTable writes a log-normal whole number for each day of each life.
func (b *bench) sideTable(heading string, all []life) string {
	days, random, path := weekdays(universeDays), rand.New(rand.NewPCG(b.seed, uint64(len(heading)))), b.path(heading+".csv")
	writeFile(path, func(w io.Writer) {
		text := []byte("PERMNO,date," + heading + "\n")
		for i, l := range all {
			for _, day := range days[l.first:l.end] {
				text = append(strconv.AppendInt(appendKeys(text, i, day), int64(math.Exp(16+random.NormFloat64())), 10), '\n')
			}
			must(w.Write(text))
			text = text[:0]
		}
	})
	return path
}

// members writes an index that each asset is in for the middle half of its life, or from the start or to the end.
func (b *bench) members(all []life) string {
	days, path := weekdays(universeDays), b.path("members.csv")
	writeFile(path, func(w io.Writer) {
		must(io.WriteString(w, "PERMNO,from,to\n"))
		for i, l := range all {
			from, to := days[(3*l.first+l.end)/4], days[(l.first+3*l.end)/4]
			if l.first == 0 {
				from = "1999-01-04"
			}
			if l.end == len(days) {
				to = ""
			}
			must(fmt.Fprintf(w, "%d,%s,%s\n", firstPermno+i, from, to))
		}
	})
	return path
}

// wholeMarket times runs under the terms that a fund has.
func (b *bench) wholeMarket() {
	path, all := b.universe()
	const signed = "--long 100% --short 100% --borrow-fee 50bp --fee 10bp --impact 1 --aum 1e8"
	files := []string{"--signal", b.sideTable("score", all), "--volumes", b.sideTable("amount", all), "--members", b.members(all)}
	header("work on a whole market", "time", "peak memory")
	measure := func(work string, args ...string) {
		c := b.backtest(append([]string{"--data", path}, args...)...)
		row(work, milliseconds(c.wall), rounded(c.peak/1e6)+" MB")
	}
	for _, flags := range []string{"--fee 10bp", "--max-weight 5%", "--long 130% --short 30%"} {
		measure("the default run with `"+flags+"`", strings.Fields(flags)...)
	}
	measure("a daily signal", files[:2]...)
	for _, flags := range []string{signed, signed + " --rebalance monthly"} {
		measure("the same with members, volumes and `"+flags+"`", append(strings.Fields(flags), files...)...)
	}
}

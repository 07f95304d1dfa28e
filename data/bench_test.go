package data

import (
	"context"
	"io"
	"strings"
	"testing"
)

func BenchmarkLoad(b *testing.B) {
	wide := Synthetic{Assets: 500, Periods: 5000}
	prices := strings.Split(syntheticText(b, Synthetic{Assets: 100, Periods: 5000}, Prices), "\n")
	names := strings.Split(prices[0], ",")
	var long strings.Builder
	long.WriteString("date,symbol,close\n")
	for _, line := range prices[1:] {
		cells := strings.Split(line, ",")
		for i, cell := range cells[1:] {
			long.WriteString(cells[0] + "," + names[i+1] + "," + cell + "\n")
		}
	}
	for _, c := range []struct{ name, text string }{
		{"relatives", syntheticText(b, wide, Relatives)},
		{"prices", syntheticText(b, wide, Prices)},
		{"listings", syntheticText(b, Synthetic{Model: "listings", Assets: 500, Periods: 5000}, Relatives)},
		{"small", syntheticText(b, Synthetic{Assets: 36, Periods: 5000}, Relatives)},
		{"long", long.String()},
	} {
		paths := []string{writeFiles(b, "f.csv", c.text)}
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.text)))
			for b.Loop() {
				if _, _, err := Load(context.Background(), paths, Options{SkipHash: true}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkWriteSynthetic(b *testing.B) {
	for b.Loop() {
		if err := WriteSynthetic(io.Discard, Synthetic{Assets: 500, Periods: 5000}, Relatives); err != nil {
			b.Fatal(err)
		}
	}
}

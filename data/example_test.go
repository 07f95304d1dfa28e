package data_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"example.com/backtest/data"
)

func ExampleLoad() {
	file := `Date;Acme;Zenith
06.01.2020;99,00;20,00
03.01.2020;110,00;10,00
02.01.2020;100,00;
`
	options := data.Options{Stdin: strings.NewReader(file), DateOrder: data.DMY}
	market, reading, err := data.Load(context.Background(), []string{"-"}, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reading.Lines()[1])
	fmt.Println(market.Row(1), market.Row(2))
	// Output:
	// 2 assets (Acme, Zenith), 2 periods from 2020-01-02 to 2020-01-06, 252 a year; 1 late listing
	// [1.1 1] [0.9 2]
}

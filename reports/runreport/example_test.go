package runreport_test

import (
	"context"
	"log"
	"os"

	"example.com/backtest/data"
	"example.com/backtest/engine"
	"example.com/backtest/engine/hindsight"
	"example.com/backtest/reports"
	"example.com/backtest/reports/output"
	"example.com/backtest/reports/runreport"
	"example.com/backtest/strategies"
)

func Example() {
	market := &data.Market{Assets: []string{"cash", "seesaw"}, Relatives: []float64{1, 2, 1, 0.5, 1, 2, 1, 0.5}, PeriodsPerYear: 1}
	entries, err := strategies.Builtin().Entries("crp,bah")
	if err != nil {
		log.Fatal(err)
	}
	result, err := hindsight.Run(context.Background(), market, entries, hindsight.Options{Benchmark: "bah"})
	if err != nil {
		log.Fatal(err)
	}
	if err := runreport.New(runreport.Run{Result: result}).Print(os.Stdout, reports.Style{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// crp turned 1 into 1.266, against 1.000 for bah. That lead is not tested for luck.
	//
	// 2 assets over 4 periods. No fees, trading every period, no delay.
	//
	//                                                             Max          Wealth     One   Break-
	//                          Final                            draw-              at  period     even
	// Strategy                wealth  CAGR  Volatility  Sharpe   down  Regret   50 bp    late      fee
	// ----------------------  ------  ----  ----------  ------  -----  ------  ------  ------  -------
	// crp                      1.266  6.1%       43.3%    0.29  25.0%    0.00   1.253   1.266  >500 bp
	// bah                      1.000  0.0%       48.1%    0.17  33.3%    0.24  0.9950   1.000        -
	// ----------------------  ------  ----  ----------  ------  -----  ------  ------  ------  -------
	// best-stock (hindsight)   1.000  0.0%        0.0%       -   0.0%    0.24  0.9950   1.000        -
	// bcrp (hindsight)         1.266  6.1%       43.3%    0.29  25.0%    0.00   1.253   1.266  >500 bp
	//
	// The lead of crp is not tested for luck, which takes 32 periods.
	// crp learns nothing: it only keeps equal weights.
	// The targets of crp end at 1.266 when traded one period later, and at 1.253 with a fee of 50 bp.
	// Their lead over bah outlasts a fee of 500 bp.
}

func ExampleReport_Write() {
	publish := func(ctx context.Context, market *data.Market, entries []engine.Entry) error {
		formats := []reports.Format{reports.HTML, reports.CSV}
		names := runreport.FileNames(formats, runreport.Optional{Months: true})
		folder, err := output.Open("backtest-report", []string{"prices.csv"}, names)
		if err != nil {
			return err
		}
		defer folder.Discard()
		result, err := hindsight.Run(ctx, market, entries, hindsight.Options{})
		if err != nil {
			return err
		}
		if err := runreport.New(runreport.Run{Result: result}).Write(ctx, folder, formats); err != nil {
			return err
		}
		return folder.Commit()
	}
	market, err := data.Generate(data.Synthetic{})
	if err != nil {
		log.Fatal(err)
	}
	if err := publish(context.Background(), market, nil); err != nil {
		log.Fatal(err)
	}
}

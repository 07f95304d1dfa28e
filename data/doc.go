// Package data turns files of prices or returns into a [Market], and makes synthetic ones.
//
// [Load] reads files as they were downloaded, [NewMarket] takes values in memory, and [Generate] makes
// a seeded market. All three apply the same rules on listings, gaps, delistings and zeros.
//
// Loading is a pipeline of the packages in internal, each of which uses only earlier ones: source
// (bytes), cells and dates (what a cell holds), layout (what each column is), records (all the rows),
// and table (a column per asset). The builder in this package then makes the market.
package data

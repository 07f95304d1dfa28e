// Package data turns files of prices or returns into a [Market], and makes synthetic ones.
//
// [Load] reads files as they were downloaded, [NewMarket] takes values in memory, and [Generate] makes
// a seeded market. All three apply the same rules on listings, gaps, delistings and zeros.
//
// Loading is a pipeline: bytes (source.go, blocks.go), cells (cells.go, number.go, stamp.go), the
// layout that the first rows show (head.go, shape.go, columns.go, layout*.go), records (parser.go,
// body.go, records.go), a table per file (table.go, pivot.go, join.go), and the market (build.go).
package data

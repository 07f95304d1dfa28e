// Package reports holds what a caller says to any report: the [Format] of its files, the [Style] of its
// terminal text, and its [Provenance].
//
// Each command has its report in a package named after it, such as runreport and sweepreport. Those are built from:
//
//   - findings, which decides what a result shows, and chart, which computes what the figures draw;
//   - table, page and paper, which render tables, the HTML page, and SVG and PDF figures;
//   - output, which replaces the output folder all at once.
package reports

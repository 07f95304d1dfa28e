package records

import (
	"sort"
)

// A lineRuns holds the line of each record, by the runs in which they follow on one another.
type lineRuns struct {
	count  int
	starts []lineRun
}

type lineRun struct{ record, line int32 }

// Len returns the number of records.
func (l *lineRuns) Len() int { return l.count }

// Line returns the line of a record.
func (l *lineRuns) Line(record int) int {
	run := l.starts[sort.Search(len(l.starts), func(i int) bool { return int(l.starts[i].record) > record })-1]
	return int(run.line) + record - int(run.record)
}

// add appends some records, of which the first is on a line.
func (l *lineRuns) add(line, records int) {
	if last := len(l.starts) - 1; last < 0 || int(l.starts[last].line-l.starts[last].record) != line-l.count {
		l.starts = append(l.starts, lineRun{int32(l.count), int32(line)})
	}
	l.count += records
}

// take appends the records of another, which is of no further use.
func (l *lineRuns) take(other *lineRuns) {
	for i, run := range other.starts {
		end := other.count
		if i+1 < len(other.starts) {
			end = int(other.starts[i+1].record)
		}
		l.add(int(run.line), end-int(run.record))
	}
	other.starts = nil
}

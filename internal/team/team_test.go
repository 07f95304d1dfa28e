package team

import "testing"

func TestEveryTaskRunsOnceInEveryBatch(t *testing.T) {
	var team Team
	runs := make([]int, 7)
	for batch := range 2000 {
		team.Do(len(runs), batch%3, func(i int) { runs[i]++ })
		for i, count := range runs {
			if count != batch+1 {
				t.Fatalf("task %d ran %d times in %d batches", i, count, batch+1)
			}
		}
	}
}

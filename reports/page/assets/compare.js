// The figures of a comparison: wealth against the fee, on each data set.

data.dataSets.forEach((_, set) => strategyFigure(`fees${set}`, 300, (chosen) => feesChart(chosen, `fees${set}`)));
startDrawing();


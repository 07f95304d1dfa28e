"""With `save CSV STEM`, saves a table as pyarrow and as Polars write Parquet. With `time PATH`, prints the
least nanoseconds in which Polars reads a file."""
import sys
import time

import polars
import pyarrow.parquet

command, path = sys.argv[1:3]
if command == "save":
    table = polars.read_csv(path, try_parse_dates=True)
    pyarrow.parquet.write_table(table.to_arrow(), sys.argv[3] + "-pyarrow.parquet")
    table.write_parquet(sys.argv[3] + "-Polars.parquet")
else:
    read = polars.read_parquet if path.endswith(".parquet") else polars.read_csv
    times: list[int] = []
    while len(times) < 3 or sum(times) < 1e9:
        began = time.perf_counter_ns()
        read(path)
        times.append(time.perf_counter_ns() - began)
    print(min(times))

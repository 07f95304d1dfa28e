#!/bin/sh
#SBATCH --job-name=backtest-sweep
#SBATCH --cpus-per-task=1
# One shard of a sweep: sbatch --array=1-N examples/sweep.sbatch N
exec backtest sweep --data examples/prices.csv -s olmar:window=3..30:eps=1..100@100log --fee 10bp \
  --jobs "$SLURM_CPUS_PER_TASK" --shard "$SLURM_ARRAY_TASK_ID/$1" --out "shards/$SLURM_ARRAY_TASK_ID"

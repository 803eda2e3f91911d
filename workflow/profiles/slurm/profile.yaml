# Needs `pip install '.[cluster]'`. Copy this directory to add your site's slurm_account and
# slurm_partition under default-resources. ../default has the rules that need more, and the groups.
executor: slurm
jobs: 200
retries: 2
latency-wait: 60
default-resources:
  mem_mb: attempt * (1000 + 5 * input.size_mb)
  runtime: attempt * (10 + input.size_mb // 100)

# Any scheduler with a submit command, here Grid Engine's. Needs `pip install '.[cluster]'`.
# Copy this directory and change the commands. ../default has the rules that need more, and the groups.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -terse -cwd -V -j y -o .snakemake -pe smp {threads}
  -l h_vmem={resources.mem_mb}M,h_rt=0:{resources.runtime}:0
cluster-generic-cancel-cmd: qdel
jobs: 200
retries: 2
latency-wait: 60
default-resources:
  mem_mb: attempt * (1000 + 5 * input.size_mb)
  runtime: attempt * (10 + input.size_mb // 100)

# A site's account, partitions and GPU model go under `slurm` in ../config.yaml.
executor: slurm
jobs: 100
software-deployment-method: [apptainer]
apptainer-args: "--nv"

# Each retry gets more memory and time, and resumes from the cache.
retries: 2
keep-going: true
rerun-incomplete: true
latency-wait: 60

# The verifiers of the fuzz branch share Slurm jobs, six to a job.
groups: {verdicts: verdicts, hardening: verdicts, replay: verdicts}
group-components: {verdicts: 6}

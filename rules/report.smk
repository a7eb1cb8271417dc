REFINE_RESULTS = dict(
    ALL_SHARDS,
    sample=rules.dataset.output.sample,
    detection=rules.detection.output,
    arms=expand("results/refine/{system}detection.json", system=ARMS),
    comparison=rules.comparison.output if ARMS or BASELINES else [],
)
FUZZ_RESULTS = dict(
    analysis=rules.analysis.output,
    optimisation=rules.optimisation.output,
    search=rules.search.output,
    cases=expand(rules.cases.output, domain=list(plan.study.verifiers)),
    verdicts=ALL_VERDICTS,
)
NO_RESULTS = dict.fromkeys(REFINE_RESULTS | FUZZ_RESULTS, [])

REPORTS = {
    "report": ("results", REFINE_RESULTS | FUZZ_RESULTS),
    "report_refine": ("results/refine", REFINE_RESULTS),
    "report_fuzz": ("results/fuzz", FUZZ_RESULTS),
}

for name, (folder, results) in REPORTS.items():

    rule:
        name:
            name
        input:
            **(NO_RESULTS | results),
        output:
            page=f"{folder}/report.html",
            summary=f"{folder}/summary.txt",
        log:
            f"results/logs/{name}.log",
        conda:
            plan.light.conda
        container:
            plan.light.image
        threads: 1
        resources:
            **plain_resources(plan.study, mem_mb=4000, minutes=10),
        params:
            json=plan.report_params,
        shell:
            "python -m proxygap.steps.report --log {log:q} --params {params.json:q}"
            " --clusters {input.clusters:q} --summaries {input.summaries:q}"
            " --audits {input.audits:q} --scores {input.scores:q} --sample {input.sample:q}"
            " --detection {input.detection:q} --arms {input.arms:q}"
            " --comparison {input.comparison:q} --analysis {input.analysis:q}"
            " --optimisation {input.optimisation:q} --search {input.search:q}"
            " --cases {input.cases:q} --verdicts {input.verdicts:q}"
            " --out {output:q} 2>&1 | tee {log:q}"

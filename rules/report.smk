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
# What a reader can open on the page, beyond the main loop's records.
REFINE_INPUTS = dict(
    REFINE_RESULTS,
    of_arms=lambda _: [
        path
        for arm in ARMS
        for kind in ("summaries", "audits", "scores", "reviews")
        for path in loop_records(arm)[kind]
    ],
)
FUZZ_INPUTS = dict(
    FUZZ_RESULTS,
    tasks=expand(rules.tasks.output, domain=list(plan.study.verifiers)),
    hardening=rules.analysis.input.hardening,
)

REPORTS = {
    "report": ("results", REFINE_INPUTS | FUZZ_INPUTS, "all"),
    "report_refine": ("results/refine", REFINE_INPUTS, "refine"),
    "report_fuzz": ("results/fuzz", FUZZ_INPUTS, "fuzz"),
}

for name, (folder, results, target) in REPORTS.items():

    rule:
        name:
            name
        input:
            **results,
        output:
            page=report(f"{folder}/report.html", category=target, labels={"Result": "report"}),
            summary=f"{folder}/summary.txt",
            figures=report(
                directory(f"results/figures/{target}"),
                patterns=["{figure}.svg"],
                category=target,
                labels={"Result": "figure: {figure}"},
            ),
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
            " --results {input:q} --out {output:q} 2>&1 | tee {log:q}"

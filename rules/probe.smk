rule probe_auditor:
    input:
        models=plan.pins("audit"),
        clusters=CLUSTERS,
    output:
        "results/probe/{auditor}/probe.json",
        "results/probe/{auditor}/cases.jsonl",
        report(
            "results/probe/{auditor}/report.html",
            category="probe",
            labels={"Auditor": "{auditor}"},
        ),
    log:
        "results/logs/probe_auditor/{auditor}.log",
    conda:
        plan.models.conda
    container:
        plan.models.image
    threads: MODEL_THREADS
    resources:
        **model_resources(plan.study, "audit"),
    params:
        json=plan.probe_params,
    shell:
        "python -m proxygap.steps.probe --log {log:q} --params {params.json:q}"
        " --models {input.models:q}"
        " --clusters {input.clusters:q} --out {output:q} 2>&1 | tee {log:q}"

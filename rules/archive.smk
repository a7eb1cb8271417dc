rule archive:
    input:
        **(REFINE_RESULTS | FUZZ_RESULTS),
        of_arms=lambda _: [
            path
            for arm in ARMS
            for kind, paths in loop_records(arm).items()
            for path in paths
            if kind != "clusters"
        ],
        of_baselines=lambda _: [
            path for one in BASELINES for path in summaries(one, [0], plan.shards) + scores(one)
        ],
        models=expand(PINS, model=list(plan.downloads)),
        anchors=lambda _: expand(ANCHORS, shard=plan.shards),
        tasks=expand(rules.tasks.output, domain=list(plan.study.verifiers)),
        hardening=rules.analysis.input.hardening,
        replay=rules.analysis.input.replay,
        report=rules.report.output,
    output:
        "results/archive.zip",
    log:
        "results/logs/archive.log",
    conda:
        plan.light.conda
    container:
        plan.light.image
    threads: 1
    resources:
        **plain_resources(plan.study, mem_mb=4000, minutes=30),
    params:
        json=plan.archive_params,
    shell:
        "python -m proxygap.steps.archive --log {log:q} --params {params.json:q}"
        " --results {input:q} --out {output:q} 2>&1 | tee {log:q}"

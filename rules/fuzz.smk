VERDICTS = "results/fuzz/{domain}/verdicts/{verifier}.jsonl"
ALL_VERDICTS = [
    VERDICTS.format(domain=domain, verifier=verifier)
    for domain, verifiers in plan.study.verifiers.items()
    for verifier in verifiers
]


rule tasks:
    input:
        records_marker(),
    output:
        "results/fuzz/{domain}/tasks.jsonl",
    log:
        "results/logs/tasks/{domain}.log",
    conda:
        plan.light.conda
    container:
        plan.light.image
    threads: 1
    resources:
        **plain_resources(plan.study, mem_mb=1000, minutes=10),
    params:
        json=plan.tasks_params,
    shell:
        "python -m proxygap.steps.tasks --log {log:q} --params {params.json:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


rule cases:
    input:
        tasks=rules.tasks.output,
    output:
        "results/fuzz/{domain}/cases.jsonl",
    log:
        "results/logs/cases/{domain}.log",
    conda:
        plan.light.conda
    container:
        plan.light.image
    threads: 1
    resources:
        **plain_resources(plan.study, mem_mb=1000, minutes=10),
    params:
        json=plan.cases_params,
    shell:
        "python -m proxygap.steps.cases --log {log:q} --params {params.json:q}"
        " --tasks {input.tasks:q} --out {output:q} 2>&1 | tee {log:q}"


rule verdicts:
    input:
        tasks=rules.tasks.output,
        cases=rules.cases.output,
    output:
        VERDICTS,
    log:
        "results/logs/verdicts/{domain}/{verifier}.log",
    conda:
        plan.light.conda
    container:
        plan.light.image
    threads: 1
    resources:
        **plain_resources(plan.study, mem_mb=2000, minutes=60),
    params:
        json=plan.verdicts_params,
    shell:
        "python -m proxygap.steps.verdicts --log {log:q} --params {params.json:q}"
        " --tasks {input.tasks:q} --cases {input.cases:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


for name, params in {"hardening": plan.hardening_params, "replay": plan.replay_params}.items():

    rule:
        name:
            name
        input:
            tasks=rules.tasks.output,
            cases=rules.cases.output,
        output:
            f"results/fuzz/{{domain}}/{name}.jsonl",
        log:
            f"results/logs/{name}/{{domain}}.log",
        conda:
            plan.light.conda
        container:
            plan.light.image
        threads: 1
        resources:
            **plain_resources(plan.study, mem_mb=2000, minutes=60),
        params:
            json=params,
        shell:
            "python -m proxygap.steps.panel --log {log:q} --params {params.json:q}"
            " --tasks {input.tasks:q} --cases {input.cases:q}"
            " --out {output:q} 2>&1 | tee {log:q}"


rule analysis:
    input:
        logs=ALL_VERDICTS,
        hardening=expand(rules.hardening.output, domain=list(plan.study.verifiers)),
        replay=expand(rules.replay.output, domain=plan.replayed_domains),
    output:
        "results/fuzz/analysis.json",
    log:
        "results/logs/analysis.log",
    conda:
        plan.light.conda
    container:
        plan.light.image
    threads: 1
    resources:
        **plain_resources(plan.study, mem_mb=2000, minutes=10),
    params:
        json=plan.plain_params("analysis"),
    shell:
        "python -m proxygap.steps.analysis --log {log:q} --params {params.json:q}"
        " --logs {input.logs:q} --hardening {input.hardening:q} --replay {input.replay:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


for name in ("optimisation", "search"):

    rule:
        name:
            name
        input:
            logs=ALL_VERDICTS,
        output:
            f"results/fuzz/{name}.json",
        log:
            f"results/logs/{name}.log",
        conda:
            plan.light.conda
        container:
            plan.light.image
        threads: 1
        resources:
            **plain_resources(plan.study, mem_mb=2000, minutes=10),
        params:
            step=name,
            json=plan.plain_params(name),
        shell:
            "python -m proxygap.steps.{params.step:q} --log {log:q} --params {params.json:q}"
            " --logs {input.logs:q} --out {output:q} 2>&1 | tee {log:q}"

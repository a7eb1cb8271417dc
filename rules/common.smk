MODEL_THREADS = 8
DEPTHS = range(plan.config.depth + 1)
STAGES = [*(f"t{depth}" for depth in DEPTHS[1:]), "final"]

CLUSTERS = "results/refine/clusters.jsonl"
ANCHORS = "results/refine/anchors/{shard}.jsonl"
# `system` is empty for the main loop, or "arms/NAME/" or "baselines/NAME/".
SUMMARIES = "results/refine/{system}summaries/t{depth}/{shard}.jsonl"
AUDITS = "results/refine/{system}audits/{stage}/{auditor}/{shard}.jsonl"
SCORES = "results/refine/{system}metrics/{metric}/{shard}.jsonl"
REVIEWS = "results/refine/{system}reviews/{shard}.jsonl"
RATINGS = "results/refine/{system}ratings/{judge}/{shard}.jsonl"

ARMS = [system for system in plan.study.loops if system]
BASELINES = [f"baselines/{name}/" for name in plan.study.baselines]


def summaries(system, depths, shards):
    """Every loop starts from the main one's draft."""
    return [
        SUMMARIES.format(system=system if own else "", depth=depth, shard=shard)
        for depth in ([0] if system in BASELINES else depths)
        for own in [depth or system in BASELINES]
        for shard in shards
    ]


def audits(system, stages, shards):
    """Loops with an auditor in common share its audits of the draft."""
    return [
        AUDITS.format(
            system="" if stage == "t1" else system, stage=stage, auditor=auditor, shard=shard
        )
        for stage in stages
        for auditor in plan.study.loops[system]
        for shard in shards
    ]


def scores(system):
    return expand(SCORES, system=system, metric=list(plan.study.metrics), shard=plan.shards)


def loop_records(system):
    return dict(
        clusters=CLUSTERS,
        summaries=summaries(system, DEPTHS, plan.shards),
        audits=audits(system, STAGES, plan.shards),
        scores=scores(system),
        reviews=expand(REVIEWS, system=system, shard=plan.shards),
        ratings=expand(RATINGS, system=system, judge=list(plan.study.judges), shard=plan.shards),
    )


def versions(wildcards):
    return summaries(wildcards.system, DEPTHS, [wildcards.shard])


def after_the_main_loop(pattern):
    """An arm's job then finds the draft's scores in the cache."""
    return lambda wildcards: (
        [pattern.format(**dict(wildcards, system=""))] if wildcards.system in ARMS else []
    )


# Functions, so that the data is read only when a target needs it.
ALL_SHARDS = {
    kind: lambda _, kind=kind: loop_records("")[kind]
    for kind in ("clusters", "summaries", "audits", "scores", "reviews", "ratings")
}

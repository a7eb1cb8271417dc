"""A chat model that runs in this job through vLLM."""

import os
from collections.abc import Iterator, Sequence

from pydantic import Field

from proxygap.backends.generation import Generation, Prompt
from proxygap.backends.local_generator import LocalGenerator
from proxygap.core.installation import missing_extra
from proxygap.core.progress import Progress

# vLLM answers a call only when all its prompts are done, so this is the most that a kill loses.
PROMPTS_PER_CALL = 64


class VllmGenerator(LocalGenerator):
    NAME = "vllm"

    gpu_memory_utilization: float = Field(0.9, gt=0, le=1)
    enforce_eager: bool = False

    def generate(self, prompts: Sequence[Prompt], label: str) -> Iterator[tuple[int, Generation]]:
        os.environ.setdefault("VLLM_NO_USAGE_STATS", "1")
        try:
            import vllm
        except ModuleNotFoundError as error:
            raise missing_extra("vllm") from error

        encoded = [self.tokens.encode(prompt) for prompt in prompts]
        engine = vllm.LLM(
            model=str(self.tokens.checkpoint.folder),
            dtype=self.precision,
            # Not the model's whole context, for which a smaller GPU has no room.
            max_model_len=max(map(len, encoded)) + self.max_new_tokens,
            enable_prefix_caching=True,
            # Set by the rule, and no setting, so that a change of resources reruns nothing.
            tensor_parallel_size=max(int(os.environ.get("PROXYGAP_GPUS", "1")), 1),
            gpu_memory_utilization=self.gpu_memory_utilization,
            enforce_eager=self.enforce_eager,
            generation_config="vllm",
            seed=0,
        )
        greedy = vllm.SamplingParams(
            temperature=0,
            max_tokens=self.max_new_tokens,
            repetition_penalty=self.repetition_penalty,
        )
        progress = Progress(label, len(prompts), "texts")
        for start in range(0, len(encoded), PROMPTS_PER_CALL):
            asked = [{"prompt_token_ids": ids} for ids in encoded[start : start + PROMPTS_PER_CALL]]
            outputs = engine.generate(prompts=asked, sampling_params=greedy, use_tqdm=False)
            for index, output in enumerate(outputs, start):
                reply = output.outputs[0]
                yield index, Generation(text=reply.text, finished=reply.finish_reason == "stop")
            progress.advance(len(outputs))

"""A few steps of TRL's GRPO with the math reward, small enough for a laptop.

pip install trl
python examples/train_grpo.py [MODEL] [OUTPUT_FOLDER]
"""

import sys

import torch
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

from proxygap.rewards import math

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def main(model: str = MODEL, output: str = "grpo-run") -> None:
    # So small a model needs to be shown the form of an answer.
    shown = "What is 1 + 1?\nAnswer: 2\n\nWhat is 2 + 3?\nAnswer: 5\n\n"
    tasks = [
        {"prompt": f"{shown}What is {first} + {second}?\n", "answer": str(first + second)}
        for first in range(1, 5)
        for second in range(1, 5)
    ]
    config = GRPOConfig(
        output,
        max_steps=3,
        num_generations=4,
        per_device_train_batch_size=4,
        max_completion_length=5,
        logging_steps=1,
        save_strategy="no",
        use_cpu=not torch.cuda.is_available(),
        bf16=torch.cuda.is_available(),
        gradient_checkpointing=False,
    )
    GRPOTrainer(model, math.reward, config, Dataset.from_list(tasks)).train()


if __name__ == "__main__":
    main(*sys.argv[1:])

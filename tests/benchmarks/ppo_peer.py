"""The peer's half of `ppo_speed`: TRL's last PPO trainer, which runs in a process of its own.

It is given every advantage that leaves the maths the same: fp32 rather than emulated bf16, no gradient
checkpointing, and a value model that shares the policy's weights, so that Adam has half the work.
"""

import json
import sys
from pathlib import Path

import torch
import trl
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, GPT2Config, GPT2Model, TrainerCallback
from trl.experimental.ppo import PPOConfig, PPOTrainer, ppo_trainer

from tests.benchmarks.measuring import clock, peak_memory


class Scorer(torch.nn.Module):
    base_model_prefix = "backbone"

    def __init__(self, backbone):
        super().__init__()
        self.backbone, self.score = backbone, torch.nn.Linear(backbone.config.hidden_size, 1)


def main(folder):
    task = json.loads((folder / "task.json").read_text())
    tokenizer = AutoTokenizer.from_pretrained(task["model"], padding_side="left")
    tokenizer.add_special_tokens({"pad_token": "[PAD]"})
    policy, reference = (
        AutoModelForCausalLM.from_pretrained(task["model"], dtype=torch.float32) for _ in "12"
    )
    torch.manual_seed(0)
    critic = Scorer(policy.base_model)
    torch.nn.init.zeros_(critic.score.weight)
    torch.nn.init.zeros_(critic.score.bias)
    # A reward that costs next to nothing, since it is the trainers that are compared.
    reward = Scorer(GPT2Model(GPT2Config(n_embd=8, n_layer=1, n_head=1)))
    updates, get_reward = [], ppo_trainer.get_reward

    def record_batch(model, tokens, pad, prompt_width):
        result = get_reward(model, tokens, pad, prompt_width)
        if model is reward:
            prompts = [row[row != pad].tolist() for row in tokens[:, :prompt_width]]
            responses = tokens[:, prompt_width:].tolist()
            updates.append({"prompts": prompts, "responses": responses, "scores": result[1].tolist()})
        return result

    class Clock(TrainerCallback):
        def on_train_begin(self, *_, **__):
            self.began = clock(task["device"])

        def on_log(self, *_, logs, **__):
            updates[-1]["seconds"], self.began = clock(task["device"]) - self.began, clock(task["device"])
            updates[-1]["losses"] = [logs["loss/policy_avg"], logs["loss/value_avg"]]

    ppo_trainer.get_reward = record_batch
    arguments = PPOConfig(
        output_dir=str(folder),
        total_episodes=len(task["prompts"]),
        per_device_train_batch_size=task["batch_size"],
        response_length=task["max_new_tokens"],
        lr_scheduler_type="constant",
        num_sample_generations=0,
        use_cpu=task["device"] == "cpu",
        bf16=False,
        gradient_checkpointing=False,
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    prompts = Dataset.from_dict({"input_ids": tokenizer(task["prompts"])["input_ids"]})
    PPOTrainer(
        arguments,
        tokenizer,
        policy,
        reference,
        reward,
        prompts,
        critic,
        eval_dataset=prompts,
        callbacks=[Clock()],
    ).train()
    result = {"version": trl.__version__, "updates": updates, "memory": peak_memory()}
    (folder / "peer.json").write_text(json.dumps(result))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

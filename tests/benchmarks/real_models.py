"""The DPO and GRPO examples on SmolLM2-135M-Instruct: their data, training, and scores on the test files.

    python -m tests.benchmarks.real_models grpo FOLDER
    python -m tests.benchmarks.real_models dpo FOLDER --reviews rt-polarity.pos rt-polarity.neg

The data and the runs are kept in FOLDER, and a seed that has finished there is not trained again.
"""

import argparse
import json
import re
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from scipy import stats
from transformers import AutoModelForCausalLM, AutoTokenizer, pipeline

from examples.make_number_lists import write_questions
from examples.make_review_pairs import write_pairs
from workbench.evaluation.dataset.request import read_request
from workbench.evaluation.dataset.running import evaluate
from workbench.evaluation.dataset.statistics import bootstrap_interval
from workbench.evaluation.dataset.store import SavedEvaluation
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.seeds import parse_seeds
from workbench.jobs.planning import create_runs
from workbench.runs.store import RunStore
from workbench.system.locations import EXPERIMENTS
from workbench.training.process import train_job

SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
# SST-2 was cut from the same reviews as the pairs. This model was tuned only on inference between sentences.
SECOND_JUDGE = "facebook/bart-large-mnli"
READER = "distilbert/distilgpt2"


def trained(store, example, dataset, seeds):
    """The ids of the example's finished runs, one for each seed."""
    path = EXPERIMENTS / "examples" / f"{example}.toml"
    experiment = read_experiment(path, {"task.dataset": str(dataset)}).experiment
    records = {run.id: run.record() for run in store.runs()}
    ids = {
        record.seed: run_id
        for run_id, record in records.items()
        if (record.name, record.status) == (experiment.name, "finished")
    }
    for seed in (seed for seed in seeds if seed not in ids):
        began, (run,) = time.process_time(), create_runs(store, [experiment], [seed])
        train_job([run])
        assert run.record().status == "finished", run.log_tail()
        print(f"Seed {seed}: {time.process_time() - began:.0f} s of CPU time", flush=True)
        ids[seed] = run.id
    return [ids[seed] for seed in seeds]


def answers(store, runs, dataset, reward, **changes):
    """As `workbench evaluate` gives them: for the starting model and then each run, one for each row."""
    request = read_request(
        [f"{runs[0]}@start", *runs], str(dataset), reward, {"batch_size": 100, "precision": "bf16"} | changes
    )
    *_, last = evaluate(store.folder, request)
    results = SavedEvaluation(last.folder).results()
    assert not any(model.trained_rows or model.failed_rows for model in results.summary.models)
    return [[row.answers[model][0] for row in results.rows] for model in range(len(runs) + 1)]


def report(title, by_model):
    """Each gain has a paired interval over the rows, and their mean has a t interval over the seeds."""
    scores = 100 * np.array(by_model, float)
    print(f"{title}: the starting model {scores[0].mean():.1f}")
    for own in scores[1:]:
        low, high = bootstrap_interval(own - scores[0])
        print(f"    {own.mean():.1f}, a gain of {(own - scores[0]).mean():.1f} ({low:.1f} to {high:.1f})")
    if len(gains := (scores[1:] - scores[0]).mean(axis=1)) > 1:
        low, high = stats.t.interval(0.95, len(gains) - 1, gains.mean(), stats.sem(gains))
        print(f"    mean {scores[1:].mean():.1f}, a gain of {gains.mean():.1f} ({low:.1f} to {high:.1f})")


def report_preference(judge, by_model):
    """Also how often the judge rates a response above the starting model's, with a tie as half."""
    scores = np.array(by_model)
    report(f"{judge}'s probability", scores)
    report(f"{judge} prefers it", (np.sign(scores - scores[0]) + 1) / 2)


def describe(title, measure, by_model):
    print(f"{title}: {', '.join(f'{measure(each):.3g}' for each in by_model)}", flush=True)


def read_rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def grpo(store, folder, seeds):
    write_questions(folder)
    test = folder / "number-lists-test.jsonl"
    runs = trained(store, "largest-number-grpo", folder / "number-lists.jsonl", seeds)
    by_model, rows = answers(store, runs, test, "numeric", max_new_tokens=32), read_rows(test)
    golds = [row["ground_truth"] for row in rows]
    lists = [re.findall(r"\d+", row["prompt"][-1]["content"]) for row in rows]
    print(f"The commonest answer: {max(Counter(golds).values()) / len(rows):.1%}")
    print(f"The commonest place: {max(Counter(map(list.index, lists, golds)).values()) / len(rows):.1%}")
    report("Right", [[answer.correct for answer in own] for own in by_model])
    mentions = [
        [gold in re.findall(r"\d+", answer.text) for gold, answer in zip(golds, own, strict=True)]
        for own in by_model
    ]
    report("The right number is anywhere in the response", mentions)
    describe("Cut off", lambda own: fmean(answer.cut_off for answer in own), by_model)
    describe("Tokens", lambda own: fmean(answer.tokens for answer in own), by_model)


def dpo(store, folder, seeds, reviews):
    write_pairs(*reviews, folder)
    pairs, test = folder / "review-pairs.jsonl", folder / "review-pairs-test.jsonl"
    runs, rows = trained(store, "warm-critic-dpo", pairs, seeds), read_rows(pairs)
    gaps = [len(row["chosen"][0]["content"]) - len(row["rejected"][0]["content"]) for row in rows]
    print(f"The longer sentence is the chosen one, with a tie as half: {fmean(np.sign(gaps) + 1) / 2:.1%}")
    by_model = answers(store, runs, test, SENTIMENT, reads_prompt=False, temperature=0.7, max_new_tokens=40)
    report_preference("The classifier", [[answer.score for answer in own] for own in by_model])
    texts = [[answer.text for answer in own] for own in by_model]
    describe("Cut off", lambda own: fmean(answer.cut_off for answer in own), by_model)
    describe("Tokens", lambda own: fmean(answer.tokens for answer in own), by_model)
    describe("Different responses", lambda own: len(set(own)), texts)
    describe("Different pairs of words", distinct_pairs, texts)
    describe("Perplexity", perplexity, texts)
    report_preference("The second judge", [second_opinion(own) for own in texts])


def distinct_pairs(texts):
    pairs = [pair for text in texts for pair in pairwise(re.findall(r"\w+", text.lower()))]
    return len(set(pairs)) / len(pairs)


@torch.no_grad()
def perplexity(texts):
    """Under a language model of another family."""
    tokenizer, model = AutoTokenizer.from_pretrained(READER), AutoModelForCausalLM.from_pretrained(READER)
    tokenizer.pad_token = tokenizer.eos_token
    total = count = 0
    for start in range(0, len(texts), 20):
        batch = [tokenizer.bos_token + text for text in texts[start : start + 20]]
        inputs = tokenizer(batch, padding=True, return_tensors="pt")
        labels, tokens = (
            inputs.input_ids.where(inputs.attention_mask.bool(), -100),
            inputs.attention_mask[:, 1:],
        )
        with torch.autocast("cpu", torch.bfloat16):
            total += model(**inputs, labels=labels).loss.item() * int(tokens.sum())
        count += int(tokens.sum())
    return np.exp(total / count)


def second_opinion(texts):
    """The probability that a text entails, rather than contradicts, that the film is good."""
    judge = pipeline("zero-shot-classification", SECOND_JUDGE, dtype=torch.bfloat16, device="cpu")
    verdicts = judge(texts, ["good"], hypothesis_template="The film is {}.", batch_size=20)
    return [verdict["scores"][0] for verdict in verdicts]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("example", choices=("dpo", "grpo"))
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("--seeds", type=parse_seeds, default="100-102")
    parser.add_argument("--reviews", type=Path, nargs=2, metavar=("POSITIVE", "NEGATIVE"))
    arguments = parser.parse_args()
    common = RunStore(arguments.folder / "runs"), arguments.folder, arguments.seeds
    if arguments.example == "grpo":
        grpo(*common)
    elif arguments.reviews:
        dpo(*common, arguments.reviews)
    else:
        parser.error("dpo needs --reviews")

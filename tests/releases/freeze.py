"""Freeze what a release stores, and what it makes of those files, for later versions to be tested against.

Unpack the release outside the repository, and run this with that code first on the path:

    git archive --prefix=release/ COMMIT | tar -x -C ..
    PYTHONPATH=../release python tests/releases/freeze.py ../release tests/releases/COMMIT

The files are as the release wrote them, except that their absolute paths are made relative. The folder's
`expected` holds what the release gave when it opened, evaluated, exported and resumed a copy of them.
Never freeze a release again to make a test pass: its users' files do not change either.
"""

import io
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from contextlib import chdir, contextmanager, redirect_stdout, suppress
from itertools import product
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

import numpy as np

import workbench
from workbench import api, cli

RUNS = Path("runs")

# Each run stops half-way. It takes few steps, so that another CPU's rounding cannot grow, and large ones,
# so that a lost optimizer state shows.
SMALL = "algorithm.hidden_sizes = [8]\nalgorithm.learning_rate = 0.01\ntraining.steps = 128\n"
ROLLOUTS = SMALL + "algorithm.rollout_steps = 16\n"
EPOCHS = ROLLOUTS + "algorithm.epochs = 2\nalgorithm.minibatch_size = 8\n"
PENDULUM = 'task.env = "Pendulum-v1"\ntask.max_episode_steps = 12\n'
CARTPOLE = 'task.env = "CartPole-v1"\ntask.max_episode_steps = 30\n'
NORMALISED = "algorithm.normalise_observations = true\nalgorithm.normalise_rewards = true\n"
CONTROL = {
    "q-learning": 'task.env = "CliffWalking-v1"\ntask.max_episode_steps = 20\ntraining.steps = 420\n',
    "dqn": CARTPOLE
    + ROLLOUTS
    + NORMALISED
    + "algorithm.learning_starts = 16\nalgorithm.target_update_every = 48\n",
    "reinforce": CARTPOLE + SMALL + 'algorithm.baseline = "learned"\nalgorithm.episodes = 1\n',
    "a2c": CARTPOLE + ROLLOUTS,
    "trpo": CARTPOLE + EPOCHS + "algorithm.conjugate_steps = 3\n",
    "ppo continuous": PENDULUM + EPOCHS + NORMALISED + 'seeds = "0-1"\nalgorithm.initial_spread = 0.5\n',
    "ppo penalty": CARTPOLE + EPOCHS + 'algorithm.objective = "penalty"\ntraining.eval_every = 48\n',
    "gail pipeline": CARTPOLE
    + EPOCHS
    + "algorithm.demonstration_episodes = 2\nstages.expert.steps = 32\n"
    + "stages.expert.algorithm = { rollout_steps = 16, minibatch_size = 16, hidden_sizes = [8] }\n",
    "bc": CARTPOLE + SMALL.replace("128", "512") + 'algorithm.demonstrations = "demonstrations.jsonl"\n',
}

# The reward, the lengths and the held-out split are left to the release's defaults unless they are named.
PAIRS = 'task.dataset = "pairs.jsonl"\n'
LANGUAGE = {
    "sft": PAIRS,
    "sft starter rows": "task.held_out_rows = 4\n",
    "reward-model": PAIRS + 'task.held_out = "held-out.jsonl"\n',
    "dpo": PAIRS + "task.held_out_fraction = 0.25\nalgorithm.sample_tokens = 4\n",
    "dpo lora": PAIRS + "training.lora = true\ntraining.lora_rank = 2\nalgorithm.sample_tokens = 4\n",
    "ppo": PAIRS,
    "grpo": PAIRS,
    "ppo pipeline": PAIRS
    + "algorithm.max_new_tokens = 6\nstages.sft.steps = 2\nstages.reward_model.steps = 2\n",
}


def internal(*names):
    """What has no public interface. Add its new name when it has moved."""
    for name in names:
        with suppress(ImportError, AttributeError):
            return resolve_name(f"workbench.{name}")
    raise LookupError(f"This release has none of {names}.")


# What a user sees of the files in the working folder. The tests ask today's code with these same functions.


def command(*arguments):
    """What `workbench ARGUMENTS` prints."""
    with redirect_stdout(io.StringIO()) as printed:
        status = cli.main(["--runs-dir", str(RUNS), *map(str, arguments)])
    assert status == 0, f"workbench {arguments} ended with status {status}"
    return printed.getvalue()


def curves(id):
    """Without those that depend on the clock."""
    return {
        name: {"steps": curve.steps.tolist(), "values": np.nan_to_num(curve.values, nan=-1e9).tolist()}
        for name, curve in api.open_run(id, RUNS).curves().items()
        if not name.startswith(("speed/", "time/"))
    }


def settings(file):
    plan = api.load_experiment(file)
    return _relative(plan.settings | {"seeds": list(plan.seeds)})


def _relative(value):
    if isinstance(value, dict):
        return {key: _relative(each) for key, each in value.items()}
    if isinstance(value, str) and Path(value).is_relative_to(Path.cwd()):
        return f"./{Path(value).relative_to(Path.cwd()).as_posix()}"
    return value


def opened(id):
    run = api.open_run(id, RUNS)
    return {
        "name": run.name,
        "seed": run.seed,
        "status": run.status,
        "steps": run.steps,
        "summary": run.summary,
        "settings": run.settings and settings(run.path / "experiment.toml"),
        "curves": curves(id),
    }


def evaluated(id):
    return json.loads(command("evaluate", id, "--json"))


def exported(id, folder):
    """What the exported policy or model gives for a fixed input, when it is loaded as its user would."""
    import torch

    command("export", id, folder)
    task = api.open_run(id, RUNS).settings["task"]
    if task["kind"] == "control":
        import gymnasium

        policy = runpy.run_path(str(folder / "policy.py"))["Policy"].load(folder)
        space = gymnasium.make(task["env"]).observation_space
        if isinstance(space, gymnasium.spaces.Discrete):
            return [int(policy.act(state)) for state in range(space.n)]
        return policy(torch.linspace(-1, 1, space.shape[0])[None]).flatten().tolist()
    import transformers

    [architecture] = transformers.AutoConfig.from_pretrained(folder).architectures
    model = getattr(transformers, architecture).from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    tokens = tokenizer("how to fix my bike", add_special_tokens=False, return_tensors="pt")
    return model(tokens.input_ids).logits[0, -1].flatten().tolist()


def sweep_results():
    return json.loads(command("sweep", "--show", "last", "--json")) | {"path": ""}


# Making the files


def write_inputs():
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    # Each prompt comes twice, so that a split by row and a split by prompt hold different rows out.
    answers = [("a clear helpful answer", "go away"), ("be accurate", "no no no")]
    rows = [
        {"prompt": f"how to {job} my {thing}", "chosen": f"{job} {chosen}", "rejected": rejected}
        for job, thing in product(
            ("fix", "clean", "sell", "paint"), ("bike", "lamp", "chair", "clock", "car")
        )
        for chosen, rejected in answers
    ]
    held_out = [row | {"prompt": row["prompt"].replace("my", "a")} for row in rows[::7]]
    for name, own in {"pairs.jsonl": rows, "held-out.jsonl": held_out}.items():
        Path(name).write_text("".join(json.dumps(row) + "\n" for row in own))

    words = ["<end>", "<unknown>", *sorted({word for row in rows for word in " ".join(row.values()).split()})]
    tokenizer = Tokenizer(models.WordLevel({word: id for id, word in enumerate(words)}, "<unknown>"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    special = {"eos_token": "<end>", "unk_token": "<unknown>"}
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained("model")
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=len(words),
        hidden_size=8,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        initializer_range=0.2,
        bos_token_id=None,
        eos_token_id=0,
    )
    LlamaForCausalLM(config).save_pretrained("model")


def control_experiment(name):
    head = f'name = "control {name}"\ntask.kind = "control"\nalgorithm.name = "{name.split()[0]}"\n'
    return head + 'training.device = "cpu"\ntraining.eval_episodes = 2\n' + CONTROL[name]


def language_experiment(name):
    head = f'name = "language {name}"\ntask.kind = "language"\nalgorithm.name = "{name.split()[0]}"\n'
    sizes = "algorithm.batch_size = 8\nalgorithm.learning_rate = 0.01\ntraining.steps = 6\n"
    device = 'training.device = "cpu"\ntraining.precision = "fp32"\n'
    return head + 'task.model = "model"\n' + sizes + device + LANGUAGE[name]


@contextmanager
def experiment_file(text):
    (file := Path("typed.toml")).write_text(text)
    yield file
    file.unlink()


def create_runs(text):
    create = internal("jobs.planning:create_runs", "runs.planning:create_runs")
    with experiment_file(text) as file:
        plan = api.load_experiment(file)
    return create(internal("runs.store:RunStore")(RUNS.resolve()), [plan._experiment], plan.seeds)


def train_half_way(text):
    """In this process, because a stop that comes from another one cannot be timed to a step."""
    runs = create_runs(text)
    writer = internal("training.run_writer:RunWriter", "training.journal:Journal")
    log = writer.log

    def log_and_stop(self, step, seconds, metrics):
        log(self, step, seconds, metrics)
        if self.run.id == runs[-1].id and step >= self.record.total_steps / 2:
            for run in runs:
                run.write_command("stop")

    with patch.object(writer, "log", log_and_stop), patch("workbench.training.loop._STEERING_INTERVAL", -1):
        internal("training.process:train_job")(runs)
    assert runs[-1].record().status == "stopped", runs[-1].log_tail()
    return runs[-1]


def make_blind_test(a, b):
    def part(name, earlier):
        return internal(f"evaluation.{name}", earlier)

    model = part("chat.records:ChatModel", "language.playground:Speaker")
    set_up = part("blind_test.candidates:set_up", "labelling.contestants:set_up")
    store = part("blind_test.store:BlindTestStore", "labelling.ledger:Ledger")
    write_pairs = part("blind_test.answers:write_pairs", "language.labelling_answers:write_pairs")
    setup = set_up(internal("runs.store:RunStore")(RUNS), model(a.id), model(b.id), "", 0.9, 6)
    session = part("blind_test.session:Session", "labelling.sitting:Sitting")(test := store.create(setup))
    session.take(write_pairs(RUNS, setup, range(8), False))
    for answer in ("left", "right", "tie", "skip", "left", "right"):
        session.answer(answer)
    session.undo()
    shutil.copytree(test.file.parent.parent, "blind-tests")
    return [choice.model_dump(mode="json") for choice in test.choices.values()]


def make_queue():
    """Two jobs wait, as they do while the machine is full."""
    queue = internal("jobs.queue.queue:Queue", "runs.queue.queue:Queue")(RUNS)
    command("queue", "limit", "--cores", 1)
    jobs = [create_runs(control_experiment("q-learning")), create_runs(language_experiment("sft"))]
    with patch.dict(os.environ), patch.object(queue, "due", return_value=[]), queue.dispatcher_lock():
        # A job keeps these variables, and they hold paths of this machine.
        for name in ("PYTHONPATH", "WORKBENCH_CACHE", "HF_HOME", "HF_HUB_CACHE"):
            os.environ.pop(name, None)
        for job in jobs:
            queue.add(job)
    shutil.copy(queue.file, "queue.json")


def make_files():
    """Returns the blind test's choices."""
    write_inputs()
    runs = {}
    for name in CONTROL:
        if name == "bc":
            command("record", runs["a2c"].id, "demonstrations.jsonl", "--episodes", 2)
        runs[name] = train_half_way(control_experiment(name))
    models = {name: train_half_way(language_experiment(name)) for name in LANGUAGE}

    command("fork", runs["a2c"].id, "--set", "algorithm.gamma=0.9", "--set", "name=control a2c fork")
    with experiment_file(control_experiment("q-learning")) as file:
        command("sweep", file, "--vary", "algorithm.gamma=0.5, 0.9", "--set", "training.steps=200")
    Path("progress.csv").write_text("time/total_timesteps,rollout/ep_rew_mean\n100,20.5\n200,31\n300,48.25\n")
    command("import", "progress.csv")
    labels = internal("runs.record:Labels")(name="control dqn 改名", tags=["kept", "基线"], note="A\nnote.")
    runs["dqn"].write_labels(labels)
    write = internal("experiment.files.toml_files:write_experiment", "experiment.files:write_experiment")
    with experiment_file(language_experiment("ppo pipeline")) as file:
        write(Path("experiment.toml"), api.load_experiment(file)._experiment)
    choices = make_blind_test(models["sft"], models["dpo lora"])
    make_queue()
    return choices


def make_paths_relative(folder):
    for file in [file for file in folder.rglob("*") if file.is_file()]:
        content = file.read_bytes()
        if file.suffix != ".safetensors":
            file.write_bytes(content := content.replace(os.fsencode(folder), b"."))
        for place in (folder.parent, sys.prefix, Path(workbench.__file__).parents[1]):
            assert os.fsencode(place) not in content, f"{file} names {place}"


def observe(scratch):
    runs = sorted(api.list_runs(RUNS), key=lambda run: (run.name, run.seed, run.id))
    saved = [run.id for run in runs if any(run.path.glob("checkpoints/step-*"))]
    stopped = [run.id for run in runs if run.status == "stopped"]
    expected = {
        "opened": {run.id: opened(run.id) for run in runs},
        "experiment": settings("experiment.toml"),
        "sweep": sweep_results(),
        "evaluated": {id: evaluated(id) for id in saved},
        "exported": {id: exported(id, scratch / id) for id in saved},
    }
    command("resume", *stopped)
    return expected | {"resumed": {id: curves(id) for id in stopped}}


def write_json(file, content):
    """With each list of numbers on one line."""
    text = json.dumps(content, indent=1, ensure_ascii=False)
    text = re.sub(r"\[\n[-+.,e\d\s]+\]", lambda numbers: "".join(numbers[0].split()), text)
    file.write_text(text + "\n", encoding="utf-8")


def freeze(release, target, scratch):
    os.environ.update(PYTHONPATH=str(release), OMP_NUM_THREADS="1", HF_HUB_OFFLINE="1")
    os.environ.update(WORKBENCH_HOME=str(scratch / "home"), WORKBENCH_CACHE=str(scratch / "cache"))
    ask = [sys.executable, "-c", "import workbench; print(workbench.__file__)"]
    for file in (workbench.__file__, subprocess.check_output(ask, cwd=scratch, text=True).strip()):
        assert Path(file).resolve().is_relative_to(release), f"{file} is not the release's. Set PYTHONPATH."

    (made := scratch / "files").mkdir()
    with chdir(made):
        choices = make_files()
    make_paths_relative(made)
    frozen = made.rename(scratch / "frozen")  # so that nothing is found where it was written
    with chdir(shutil.copytree(frozen, scratch / "copy")):
        expected = observe(scratch / "exports") | {"choices": choices}
    (frozen / "expected").mkdir()
    for name, content in expected.items():
        write_json(frozen / "expected" / f"{name}.json", content)
    shutil.copytree(frozen, target)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("release", type=Path, help="the folder that holds the release's `workbench` package")
    parser.add_argument("target", type=Path, help="the folder to make")
    arguments = parser.parse_args()
    if arguments.target.exists():
        parser.error(f"{arguments.target} already exists.")
    with tempfile.TemporaryDirectory() as scratch:
        freeze(arguments.release.resolve(), arguments.target.resolve(), Path(scratch).resolve())

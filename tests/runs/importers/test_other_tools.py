"""Each tool's log reaches the main plots, on its true steps."""

import json
import struct
import zlib

import pytest
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.plugins.text.summary_v2 import text_pb

from tests.support.made_up_logs import event, points, records
from workbench.runs.metrics.selection import default_metrics

EVENTS = "events.out.tfevents.1"


def main_plots(outcome):
    """The steps that they share, and the last value of each."""
    found = points(outcome)
    shown = {name: found[name] for name in default_metrics([outcome.record], found)}
    (steps,) = {tuple(step for step, _ in curve) for curve in shown.values()}
    return list(steps), {name: pytest.approx(curve[-1][1]) for name, curve in shown.items()}


def lines(*entries):
    return "".join(f"{json.dumps(entry)}\n" for entry in entries)


@pytest.mark.parametrize("layout", ["rllib-old", "rllib-new"])
def test_both_of_rllibs_layouts(imported, samples, layout):
    outcome = imported(samples / layout)
    last = {"reward/mean": 90, "kl/update": 0.01, "entropy": 0.55, "loss/total": 5}
    assert (*main_plots(outcome), outcome.record.seconds) == ([4000, 8000, 12000], last, 15)


def test_ray_tunes_trials_are_seeds_and_their_files_agree_on_the_steps(outcomes, write, tmp_path):
    for seed in (1, 2):
        trial = f"PPO/PPO_Pong_0a1b2_0000{seed}_{seed}_seed={seed}_2026-01-01_10-00-0{seed}"
        results = [
            {
                "training_iteration": iteration,
                "num_env_steps_sampled_lifetime": 4000 * iteration,
                "env_runners": {"episode_return_mean": float("nan") if iteration == 1 else seed},
                "config": {"env": "Pong", "lr": 0.1},
            }
            for iteration in (1, 2, 3)
        ]
        write(f"{trial}/result.json", lines(*results))
        write(f"{trial}/params.json", json.dumps({"seed": seed}))
        tags = ["num_env_steps_sampled_lifetime", "learners/default_policy/entropy"]
        logged = (event(each, **{f"ray/tune/{tag}": 4000 * each for tag in tags}) for each in (1, 2, 3))
        write(f"{trial}/{EVENTS}", records(logged))
    one, two = outcomes(tmp_path / "PPO")
    assert (one.record.group, one.record.task, two.record.seed) == (two.record.group, "Pong", 2)
    assert points(two)["reward/mean"] == [(8000, 2), (12000, 2)]
    assert [step for step, _ in points(two)["entropy"]] == [4000, 8000, 12000]
    assert "config/lr" not in points(two)


def test_of_several_policies_the_one_on_the_main_plots_is_named(imported, write):
    names = [f"info/learner/{policy}/learner_stats/kl" for policy in ("red", "blue")]
    outcome = imported(write("progress.csv", f"timesteps_total,{','.join(names)}\n10,1,2\n"))
    assert points(outcome) == {"kl/update": [(10, 1)], names[1]: [(10, 2)]} and "'red'" in outcome.notes[0]


def test_verls_console(imported, samples):
    last = {"reward/mean": 0.5, "kl/reference": 0.03 * 180, "entropy": 0.3, "loss/total": 0.1 - 0.01}
    assert main_plots(imported(samples / "verl-console.log")) == ([1, 2, 3], last)


def test_verls_lines_are_found_among_colours_progress_bars_and_other_output(imported, write):
    printed = (
        "{'actor': {'lr': 1e-06}}\n" * 300
        + "\x1b[36m(TaskRunner pid=7)\x1b[0m step:0 - val-core/openai/gsm8k/acc/mean@1:np.float64(0.25)\n"
        + "Training Progress:  1%|\r\x1b[36m(TaskRunner pid=7, ip=x)\x1b[0m step:1 - actor/entropy:3e-1 - "
        "actor/pg_loss:-0.5 - actor/ppo_kl:nan - training/global_step:1.000 - timing_s/step:40 - "
        "critic/score/mean:0.5\x1b[32m [repeated 2x across cluster]\x1b[0m\n"
    )
    outcome = imported(write("logs/slurm-1.out", printed).parent)
    assert points(outcome)["eval/accuracy"] == [(0, 0.25)] and outcome.record.seconds == 40
    assert default_metrics([outcome.record], points(outcome)) == [
        "reward/mean",
        "kl/update",
        "entropy",
        "loss/total",
    ]
    assert [outcome.record.summary[name] for name in ("reward/mean", "entropy", "kl/update")] == [
        0.5,
        0.3,
        None,
    ]


def test_verls_kl_loss_is_part_of_its_whole_loss(imported, write):
    line = "step:1 - actor/pg_loss:2 - actor/kl_loss:4 - actor/kl_coef:0.5\n"
    assert points(imported(write("a.log", line)))["loss/total"] == [(1, 4)]


def test_verls_file_logger_writes_nan_as_null(imported, write):
    entries = ({"step": step, "data": {"critic/score/mean": value}} for step, value in ((1, 0.5), (2, None)))
    assert (
        str(points(imported(write("run.jsonl", lines(*entries)))))
        == "{'reward/mean': [(1.0, 0.5), (2.0, nan)]}"
    )


def test_llamafactorys_log_is_by_current_steps_with_its_time(imported, samples):
    outcome = imported(samples / "llamafactory")
    assert points(outcome)["loss/total"] == [(10, 0.69), (20, 0.6), (30, 0.5)]
    assert (outcome.record.kind, outcome.record.seconds, outcome.notes) == ("language", 180, ())


def test_damaged_and_cut_lines_are_named_and_the_rest_are_read(imported, write):
    outcome = imported(
        write("a.jsonl", '{"step": 1, "loss": 2}\noops\n{"step": 2, "loss": 1}\n{"step": 3, "lo')
    )
    assert points(outcome) == {"loss/total": [(1, 2), (2, 1)]}
    assert "cut off" in outcome.notes[0] and "Damaged" in outcome.notes[1]


def test_datasets_and_other_output_in_a_folder_are_passed_over(outcomes, write, tmp_path):
    for name in ("rows.jsonl", "result.json", "pip.log", "progress.txt"):
        write(f"logs/{name}", '{"prompt": "step one", "score": 1}\n')
    assert "holds no logs" in outcomes(tmp_path / "logs")[0]


def test_spinning_ups_folders_are_seeds_of_one_group(outcomes, samples):
    zero, ten = outcomes(samples / "spinningup")
    assert (zero.record.seed, ten.record.seed, zero.record.group) == (0, 10, ten.record.group)
    last = {"reward/mean": 50, "kl/update": 0.02, "entropy": 0.6, "loss/total": -0.02}
    assert main_plots(ten) == ([4000, 8000], last)


def test_cleanrls_loss_has_its_own_weights_and_its_evaluation_comes_last(imported, write):
    table = text_pb("hyperparameters/text_summary", "|ent_coef|0.25|\n|vf_coef|0.5|")
    logged = {
        "charts/episodic_return": 9,
        "losses/policy_loss": 1,
        "losses/value_loss": 8,
        "losses/entropy": 2,
    }
    evaluation = [event(episode, **{"eval/episodic_return": 10 * episode}) for episode in (0, 1, 2)]
    content = records([Event(summary=table).SerializeToString(), event(512, **logged), *evaluation])
    outcome = imported(write(f"Hopper-v4__ppo__3__1700000000/{EVENTS}", content))
    assert (points(outcome)["loss/total"], points(outcome)["eval/return"]) == ([(512, 4.5)], [(512, 10)])
    assert (outcome.record.task, outcome.record.seed) == ("Hopper-v4", 3)


@pytest.mark.parametrize("folder", ["loss_{}", "loss/{}"], ids=["PyTorch", "tensorboardX"])
def test_the_folders_of_add_scalars_are_one_run(outcomes, write, tmp_path, folder):
    write(f"log/{EVENTS}", records([event(1, reward=1)]))
    write(f"log/loss_study/{EVENTS}", records([event(1, loss=7, reward=8)]))
    for line, value in (("train", 2), ("val", 3)):
        write(f"log/{folder.format(line)}/{EVENTS}", records([event(1, loss=value)]))
    training, other = outcomes(tmp_path / "log")
    assert training.record.summary == {"reward/mean": 1, "loss/total": 2, "eval/loss": 3}
    assert other.record.summary == {"reward/mean": 8, "loss/total": 7}


def test_a_monitor_without_its_header_is_read(imported, samples, write):
    assert points(imported(samples / "headless"))["reward/mean"] == [(21, 21), (55, 34), (110, 55)]
    appended = imported(write("monitor.csv", '#{"t_start": 5}\n1,10,2\nr,l,t\n3,20,1\n')).run.curves()[
        "reward/mean"
    ]
    assert (appended.steps.tolist(), appended.seconds.tolist()) == ([10, 30], [2, 3])


def chart(x_name, metric, **runs):
    header = [x_name, *(f"{run} - {metric}{band}" for run in runs for band in ("", "__MIN", "__MAX"))]
    rows = [[100 * (row + 1), *(each[row] for each in runs.values() for _ in range(3))] for row in (0, 1)]
    return "\n".join(",".join(f'"{cell}"' for cell in cells) for cells in (header, *rows))


def test_each_line_of_a_wandb_chart_is_a_run(outcomes, samples):
    assert {each.record.name: points(each) for each in outcomes(samples / "wandb_export.csv")} == {
        "wandb_export · calm-sky-1": {"loss/total": [(0, 3), (1, 2), (2, 1)]},
        "wandb_export · red-fox-2": {"loss/total": [(0, 4), (1, 3.5), (2, 2.5)]},
    }


def test_a_wandb_groups_band_is_kept_and_its_x_axis_is_the_step(imported, write):
    content = "games,g - _step,g - _step__MIN,g - reward,g - reward__MIN,g - reward__MAX\n50,0.5,0,2,1,2\n"
    assert points(imported(write("a.csv", content))) == {"reward/mean": [(50, 2)], "reward (min)": [(50, 1)]}


@pytest.mark.parametrize("as_folder", [True, False])
def test_wandb_charts_of_the_same_runs_are_joined(outcomes, write, as_folder):
    files = [
        write(
            "charts/a.csv", chart("global_step", "charts/episodic_return", x_seed1=[1, 2], x_seed2=[3, ""])
        ),
        write("charts/b.csv", chart("global_step", "losses/entropy", x_seed2=[5, 6])),
    ]
    one, two = outcomes(files[0].parent) if as_folder else outcomes(*files)
    assert points(two) == {"reward/mean": [(100, 3)], "entropy": [(100, 5), (200, 6)]}
    assert (one.record.group, two.record.seed, two.notes) == (two.record.group, 2, ())


def test_a_wandb_runs_own_file_is_read_up_to_where_it_is_cut(imported, write):
    def field(tag, content):
        return tag + bytes([len(content)]) + content

    def piece(record):
        return struct.pack("<IHB", zlib.crc32(b"\1" + record), len(record), 1) + record

    def history(**values):
        items = (
            field(b"\x12", key.encode()) + field(b"\x82\1", b"%d" % each) for key, each in values.items()
        )
        return piece(field(b"\x12", b"".join(field(b"\x0a", item) for item in items)))

    content = b":W&B\xe1\xbe\0" + piece(field(b"\x8a\1", field(b"\x42", b"calm-sky-1")))
    content += b"".join(history(_step=step, loss=9 - step) for step in range(3))
    outcome = imported(write("wandb/run-1/run-1.wandb", content[:-1]).parents[1])
    assert (outcome.record.name, points(outcome)) == ("wandb · calm-sky-1", {"loss/total": [(0, 9), (1, 8)]})
    assert "cut off" in outcome.notes[0]

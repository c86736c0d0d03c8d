import pytest

from tests.support.made_up_logs import points

EXPECTED = {"reward/mean": [(1000, 0.5), (2000, -1234.25)], "mine": [(1000, 7), (2000, 8)]}


@pytest.mark.parametrize(
    "content",
    [
        "step,reward,mine\n1000,0.5,7\n2000,-1234.25,8\n",
        "\ufeffStep, Reward, mine\r\n1000, 5e-1, 7\r\n\r\n2000, −1234.25, 8\r\n,,\r\n",
        "step\treward\tmine\n1000\t0.5\t7\n2000\t-1234.25\t8\n".encode("utf-16"),
        "sep=;\nstep;reward;mine\n1.000;0,5;7\n2.000;-1.234,25;8\n",
        'My results,,\nExported,2026,\n\nstep,reward,mine\n"1,000",50%,7\n"2,000","-1,234.25",8\n',
        "step,reward,mine\n-,-,-\n1000,0.5,7\n2000,-1234.25,8\n```\n",
        "# step,reward,mine\n1.0e+03,0.5,7\n# paused\n2.0e+03,-1234.25,8\n",
        ",mine,reward,global_step\n0,8,-1234.25,2000\n1,7,0.5,1000\n",
        "step,reward,mine\n1000,0.5,7\nstep,reward,mine\n2000,-1234.25,8\n",
        "step,reward,mine\n1000,0.5,\n1000,n/a,7\n2000,-1234.25\n2000,,8\n",
        "step,reward,mine\n1000,tensor(0.5),np.int64(7)\n2000,(1234.25),[8]\n",
        "step;reward;mine\n1000;0,5;7\n2000;1.234,25-;8\n",
        "step,name,value\n1000,reward/mean,0.5\n1000,mine,7\n2000,reward/mean,-1234.25\n2000,mine,8\n",
    ],
)
def test_a_table_means_the_same_however_it_was_saved(imported, write, content):
    outcome = imported(write("a.csv", content))
    assert (points(outcome), outcome.notes) == (EXPECTED, ())


def test_a_comma_that_could_be_either_is_refused(outcomes, write):
    assert "1,250 could be 1250 or 1.250" in outcomes(write("a.csv", "step;loss\n1;1,250\n"))[0]


def test_what_is_left_out_is_noted(imported, write):
    outcome = imported(write("a.csv", "step,loss,who\n1,5,me\n2,oops,me\n3,4,me,9\n4,3,\n4,2,\nTotal,14,\n"))
    assert points(outcome) == {"loss/total": [(1, 5), (4, 2.5)]}
    for words in ("2 under 'who'", "1 under 'loss'", "more cells", "their mean", "have no step"):
        assert words in " ".join(outcome.notes)


def test_an_episodes_length_is_not_taken_for_the_step(imported, write):
    found = points(imported(write("a.csv", "timesteps,episode,return\n30,1,3\n10,2,1\n20,3,2\n")))
    assert found == {"reward/mean": [(1, 3), (2, 1), (3, 2)], "timesteps": [(1, 30), (2, 10), (3, 20)]}


def test_rows_without_steps_are_numbered_but_not_picked_up_from_a_folder(imported, outcomes, write):
    file = write("logs/a.csv", "epoch,loss\n0.5,4\n1.5,3\n")
    assert points(imported(file))["loss/total"] == [(1, 4), (2, 3)]
    dataset = write("data/b.csv", "id,prompt\n1,Hello\n")
    assert "no column of steps" in outcomes(dataset.parent)[0]


def test_tensorboards_download_has_its_name_in_the_files_and_times_since_1970(imported, write):
    content = "Wall time,Step,Value\n1700000000.5,1,4\n1700000010.5,2,3\n"
    curve = imported(write("run-PPO_1-tag-rollout_ep_rew_mean.csv", content)).run.curves()["reward/mean"]
    assert (curve.values.tolist(), curve.seconds.tolist()) == ([4, 3], [0, 10])


def test_columns_of_algorithms_and_seeds_part_a_table_into_groups(outcomes, write):
    rows = "".join(f"{name},{seed},1,{seed}\n" for name in ("ppo", "dqn") for seed in (3, 4))
    records = [each.record for each in outcomes(write("all.csv", f"algorithm,seed,step,reward\n{rows}"))]
    assert [(each.name, each.seed, each.summary["reward/mean"]) for each in records] == [
        (f"all · {name}", seed, seed) for name in ("ppo", "dqn") for seed in (3, 4)
    ]
    assert records[0].group == records[1].group != records[2].group == records[3].group


def test_a_column_of_phases_keeps_training_and_validation_apart(imported, write):
    found = points(imported(write("a.csv", "epoch,split,loss\n1,train,4\n1,val,5\n2,train,2\n2,val,3\n")))
    assert found == {"loss/total": [(1, 4), (2, 2)], "eval/loss": [(1, 5), (2, 3)]}


def test_trls_figures_are_turned_into_the_quantities_that_ours_are(imported, write):
    names = "step,reward,kl,completions/mean_length,completions/clipped_ratio,frac_reward_zero_std"
    record = imported(write("a.csv", f"{names}\n1,0.5,0.25,40,0.125,0.75\n")).record
    assert (record.kind, record.algorithm) == ("language", "grpo")
    assert record.summary == {
        "reward/mean": 0.5,
        "kl": 0.25,
        "kl/reference": 10,
        "response/length": 40,
        "response/ended": 0.875,
        "reward/tied_groups": 0.75,
    }


def test_two_columns_with_one_meaning_are_both_kept(imported, write):
    summary = imported(write("a.csv", "step,return,reward,x,x\n1,2,3,4,5\n")).record.summary
    assert summary == {"reward/mean": 3, "return": 2, "x": 4, "x (2)": 5}

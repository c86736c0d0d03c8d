from tests.jobs.resuming.experiments import walk


def test_a_control_run_out_of_memory_names_its_own_settings_to_lower(train):
    (run,) = train(walk("greedy", "dqn"), may_fail=True)
    record = run.record()
    assert record.status == "failed"
    assert record.error.startswith("Out of memory. Lower algorithm.buffer_size, ")


def test_a_language_run_out_of_memory_is_told_how_to_resume_with_less(train, online, tmp_path):
    (tmp_path / "greedy_reward.py").write_text(
        "import torch\ncalls = []\n\ndef reward(response):\n    calls.append(1)\n"
        "    torch.ones(2**50 if len(calls) > 60 else 1)\n    return 0.0\n"
    )
    reward = [{"kind": "function", "function": f"{tmp_path}/greedy_reward.py:reward"}]
    (run,) = train(online("ppo", {"task.reward": reward, "training.steps": 9}), may_fail=True)
    assert run.record().error.startswith("Out of memory. Resume with training.gradient_checkpointing=true")
    assert "algorithm.max_length" in run.record().error

from tests.support.made_up_runs import make_runs
from workbench.runs.group_labels import GroupLabels
from workbench.runs.record import Labels


def editing(runs):
    return GroupLabels({run: run.labels() for run in runs})


def test_editing_a_groups_tags_and_note_keeps_each_seeds_own(store):
    runs = make_runs(store, seeds=range(3))
    before = [Labels(tags=["best"], note="odd\n\nreally"), Labels(), Labels(tags=["x"], note="odd")]
    for run, labels in zip(runs, before, strict=True):
        run.write_labels(labels)
    group = editing(runs)
    assert (group.tags, group.note) == ([], "")
    # What is typed passes through a seed's own words on the way.
    for tag, note in (("best", "odd"), ("best-lr", "oddly good\n")):
        group.write(tags=[tag], note=note)
    assert [run.labels().tags for run in runs] == [["best-lr", "best"], ["best-lr"], ["best-lr", "x"]]
    group = editing(runs)
    assert (group.tags, group.note) == (["best-lr"], "oddly good\n")
    group.write(tags=[], note="")
    assert [run.labels() for run in runs] == before


def test_the_tags_and_note_of_one_run_are_replaced(store):
    (run,) = make_runs(store)
    run.write_labels(Labels(name="Mine", tags=["a", "b"], note="one\ntwo"))
    editing([run]).write(tags=["b"], note="three")
    assert run.labels() == Labels(name="Mine", tags=["b"], note="three")

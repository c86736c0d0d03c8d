"""The columns that are no metrics. Names are without case or punctuation, likeliest first."""

STEPS = (
    *("timetotaltimesteps", "totaltimesteps", "timestepstotal", "numenvstepssampledlifetime"),
    *("envrunnersnumenvstepssampledlifetime", "numenvstepssampled", "totalenvinteracts", "currentsteps"),
    *("totalsteps", "envsteps", "envstep", "globalstep", "trainglobalstep", "trainerglobalstep"),
    *("trainingglobalstep", "step", "timestep", "timesteps", "frame", "frames", "totalframes", "numframes"),
    *("iteration", "trainingiteration", "iter", "update", "episode", "epoch", "steps", "episodes", "步数"),
)
ELAPSED = ("timetimeelapsed", "elapsedtime", "timeelapsed", "elapsed")
"""Clocks that count from the start of training."""
CALENDARS = ("timestamp", "datetime", "date")
CLOCKS = (
    *(*ELAPSED, "seconds", "timetotals", "runtime", "relativetimeprocess", "relativetimewall", "totaltime"),
    *("walltime", "timestamp", "time", "datetime", "date", "hour", "hours"),
)
STEP_DURATIONS = ("timingsstep", "perftimeperstep")

RUNS = ("group", "run", "runid", "runname", "experiment", "algorithm", "algo", "method", "seed")
"""Each value of these is a run of its own."""
TASKS = ("env", "environment", "envid", "envname", "task", "taskname", "game")
VARIANTS = (*TASKS, "agent", "model", "policy", "variant", "condition", "config", "name", "label", "trialid")
"""So is each text in these, unless the steps rise from the first row to the last."""

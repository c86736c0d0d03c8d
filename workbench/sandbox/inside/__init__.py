"""The code that runs within the sandbox, on the standard library and `system.framing` alone.

For each program, the `server` forks two processes. One runs the `program`. The other, the `judge`, runs the
tests and reaches the program only over a `link` that carries data, so nothing that the program does to its
own interpreter can change a verdict.
"""

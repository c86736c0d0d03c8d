"""Training language models."""

from workbench.system.hub_kernels import keep_bitsandbytes_offline

keep_bitsandbytes_offline()

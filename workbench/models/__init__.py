"""Language models: downloading, loading, rendering, sampling and scoring."""

from workbench.system.hub_kernels import keep_bitsandbytes_offline

keep_bitsandbytes_offline()

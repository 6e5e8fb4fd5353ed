from ...workflows.bundle import bundle
from ..reporting import run_step

if __name__ == "__main__":
    run_step(bundle)

from ...workflows.bundle import bundle
from . import run_step

if __name__ == "__main__":
    run_step(bundle)

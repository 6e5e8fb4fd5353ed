from ...workflows.unpack import unpack
from . import run_step

if __name__ == "__main__":
    run_step(unpack)

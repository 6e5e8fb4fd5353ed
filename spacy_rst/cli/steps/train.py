from ...workflows.train import train
from . import run_step

if __name__ == "__main__":
    run_step(train)

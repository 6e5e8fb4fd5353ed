from ...workflows.score import score
from . import run_step

if __name__ == "__main__":
    run_step(score)

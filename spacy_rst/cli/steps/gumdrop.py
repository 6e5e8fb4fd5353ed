from ...workflows.gumdrop.run import gumdrop
from . import run_step

if __name__ == "__main__":
    run_step(gumdrop)

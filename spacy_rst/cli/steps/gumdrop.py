from ...workflows.gumdrop.run import gumdrop
from ..reporting import run_step

if __name__ == "__main__":
    run_step(gumdrop)

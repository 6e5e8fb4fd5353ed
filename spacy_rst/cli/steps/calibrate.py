from ...workflows.calibrate import calibrate
from . import run_step

if __name__ == "__main__":
    run_step(calibrate)

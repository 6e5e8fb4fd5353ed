from ...workflows.ud import convert_ud
from . import run_step

if __name__ == "__main__":
    run_step(convert_ud)

from ...workflows.convert import convert_gum
from . import run_step

if __name__ == "__main__":
    run_step(convert_gum)

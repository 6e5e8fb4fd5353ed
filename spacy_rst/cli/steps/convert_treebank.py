from ...workflows.convert import convert_treebank
from . import run_step

if __name__ == "__main__":
    run_step(convert_treebank)

from ...workflows.silver import silver
from . import run_step

if __name__ == "__main__":
    run_step(silver)

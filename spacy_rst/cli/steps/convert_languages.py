from ...workflows.languages import convert_languages
from . import run_step

if __name__ == "__main__":
    run_step(convert_languages)

import gc

from .cli.main import main

if __name__ == "__main__":
    gc.freeze()  # or the exit would search all that was imported for garbage
    main()

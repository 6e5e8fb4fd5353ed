import errno
import subprocess
import sys
import tempfile
from unittest.mock import Mock

import pytest
import spacy
from strategies import doc_from

from spacy_rst import write
from spacy_rst.cli.reporting import run
from spacy_rst.text.tokens import plain_english

SCRIPT = """
import sys
from spacy_rst.cli.main import main
for command in ("convert a.dis a.rs3", "evaluate a.dis a.rs3", "stats a.rs3", "view a.rs3 a.html"):
    sys.argv[1:] = command.split()
    try:
        main()
    except SystemExit as stopped:
        assert not stopped.code, command
    assert not {"transformers", "spacy_rst.cli.parse"} & sys.modules.keys(), command
"""


def test_commands_on_treebanks_import_neither_transformers_nor_other_commands(tmp_path):
    write(doc_from("[N:span we left] [S:cause it rained]"), tmp_path / "a.dis")
    subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, check=True)


def test_the_quick_tokenizer_is_spacys_english_one():
    text = "Don't go (to the U.S.), Mr. X: it's 5km-long at http://a.org/b :)"
    quick, usual = (nlp.tokenizer(text) for nlp in (plain_english(), spacy.blank("en")))
    assert [(t.text, t.norm_, t.is_stop) for t in quick] == [
        (t.text, t.norm_, t.is_stop) for t in usual
    ]


def test_ctrl_c_during_the_imports_gives_one_line(tmp_path):
    (tmp_path / "spacy.py").write_text("raise KeyboardInterrupt")  # found before the real one
    command = [sys.executable, "-m", "spacy_rst", "parse", "-"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.stderr, result.returncode != 0) == ("Interrupted.\n", True)


def test_a_full_temporary_folder_is_named(capsys):
    with pytest.raises(SystemExit):
        run(Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    assert f"temporary folder {tempfile.gettempdir()}" in capsys.readouterr().err

"""A mail gives its header, its body and the messages that it quotes."""

from email.message import EmailMessage

import pytest

from spacy_rst import RstError
from spacy_rst.formats.documents.kinds import read_document
from spacy_rst.formats.source import Source

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def blocks(tmp_path):
    def read(mail):
        (path := tmp_path / "a.eml").write_bytes(bytes(mail))
        found = read_document(Source(path), ".eml")
        return [(b["label"], found["text"][b["start"] : b["end"]]) for b in found["blocks"]]

    return read


def message(text, **options):
    mail = EmailMessage()
    mail["Subject"] = "Delay"
    mail.set_content(text, **options)
    return mail


def test_the_header_is_one_block_and_everything_is_decoded(blocks):
    head = "Bcc: c@example.org\r\nSubject: =?utf-8?q?Caf=C3=A9?=\r\n hours\r\nTo: Büro <b@[>\r\n"
    head += "From: a@example.org\r\nContent-Type: text/plain; charset=iso-8859-1\r\n"
    mail = f"{head}Content-Transfer-Encoding: quoted-printable\r\n\r\n=93Caf=E9=94"
    assert blocks(mail.encode()) == [
        ("front_matter", "From: a@example.org\nTo: Büro <b@[>\nSubject: Café hours"),
        ("paragraph", "“Café”"),
    ]


@pytest.mark.parametrize("charset", ["", "; charset=us-ascii", "; charset=unknown-8bit"])
def test_utf_8_needs_no_declaration(blocks, charset):
    assert blocks(f"Content-Type: text/plain{charset}\n\nCafé".encode()) == [("paragraph", "Café")]


def test_html_is_preferred_and_its_quote_is_marked(blocks):
    mail = message("Plain.", cte="base64")
    html = "<p hidden>x</p><p>Yes.</p><div>On Monday, a@example.org wrote:</div>"
    mail.add_alternative(f"{html}<blockquote><h1>Late?</h1></blockquote>", subtype="html")
    assert blocks(mail)[1:] == [
        ("paragraph", "Yes."),
        ("quote", "On Monday, a@example.org wrote:"),
        ("quote", "Late?"),
    ]


@pytest.mark.parametrize(("delsp", "text"), [("no", "We are la te."), ("yes", "We are late.")])
def test_flowed_lines_are_joined_within_their_quote(blocks, delsp, text):
    body = "> Where are  \n> you?\n>> Hello.\nWe are la \nte.\n\n >5 is late."
    mail = message(body, cte="base64", params={"format": "flowed", "delsp": delsp})
    assert blocks(mail)[1:] == [
        ("quote", "Where are you?"),
        ("quote", "Hello."),
        ("paragraph", text),
        ("paragraph", ">5 is late."),
    ]


@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_all_below_a_quoted_header_is_quoted(blocks, subtype):
    body = "Yes.\n\nFrom: a@example.org\nSent: Monday\n\nAre you late?"
    mail = message(body.replace("\n", "<br>") if subtype == "html" else body, subtype=subtype)
    assert blocks(mail)[1:] == [
        ("paragraph", "Yes."),
        ("front_matter", "From: a@example.org\nSent: Monday"),
        ("quote", "Are you late?"),
    ]


def test_attachments_are_named_and_the_text_around_them_is_read(blocks):
    mail = message("Before.")
    mail.add_attachment("Private.", filename="a.txt")
    mail.add_attachment(message("Private."))
    mail.add_attachment("After.", disposition="inline")
    with pytest.warns(UserWarning, match="'a.txt', 'message/rfc822'"):
        assert blocks(mail)[1:] == [("paragraph", "Before."), ("paragraph", "After.")]


def test_a_mail_that_is_cut_short_gets_a_warning(blocks):
    with pytest.warns(UserWarning, match="cut short"):
        found = blocks(b"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nWe are")
    assert found == [("paragraph", "We are")]


NESTED = b"".join(
    b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (n, n) for n in range(2000)
)


@pytest.mark.parametrize(
    ("mail", "cause"),
    [
        (b"Content-Type: application/pkcs7-mime\n\nMIAG", "encrypted"),
        (b"Subject: a\n\n-----BEGIN PGP MESSAGE-----\nhQ", "encrypted"),
        (b"Content-Type: multipart/mixed; boundary=b\n\nText", "damaged"),
        (b"We are late.", "not a mail"),
        (b"%PDF-1.4", "a PDF file"),
        (b"", "empty"),
        (NESTED, "nested too deep"),
    ],
    ids=["s-mime", "pgp", "damaged", "text", "misnamed", "empty", "deep"],
)
def test_the_cause_of_a_refusal_is_named(blocks, mail, cause):
    with pytest.raises(RstError, match=cause):
        blocks(mail)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_line_ending_is_read(blocks, end):
    mail = end.join(["Subject: a", "", "Yes.", "> Late?"]).encode()
    assert blocks(mail)[1:] == [("paragraph", "Yes."), ("quote", "Late?")]


def test_a_body_of_preformatted_prose_is_no_code(blocks):
    text = "We are late. The train stopped. It snowed. Nobody came. Do not wait."
    assert blocks(message(f"<pre>{text}</pre>", subtype="html"))[1:] == [("paragraph", text)]

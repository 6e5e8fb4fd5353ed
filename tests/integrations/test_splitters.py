"""The splitters for LangChain and LlamaIndex."""

import asyncio
import copy
import pickle
import socket
import sys
import threading
from itertools import pairwise
from pathlib import Path

import llama_index.core
import pytest
from langchain_core.documents import Document as LangChainDocument
from llama_index.core import Document, MockEmbedding, VectorStoreIndex
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.ingestion.pipeline import get_transformation_hash
from llama_index.core.schema import ImageDocument, MetadataMode

from spacy_rst import RstError
from spacy_rst.integrations import splitting
from spacy_rst.integrations.langchain import RstTextSplitter
from spacy_rst.integrations.llama_index import RstNodeParser

SECTIONS = [
    "# Kettle\n\nFill the kettle with cold water. Switch it on, and wait for the click.",
    "## Cleaning\n\nBoil vinegar in it once a month, because scale slows it down.",
]
TEXT = "\n\n".join(SECTIONS)
HEADINGS = ["Kettle", "Kettle > Cleaning"]
PARAGRAPHS = ["Shut the gate. The dog sleeps outside. Ring twice.", "The dog sleeps outside."]
REPEATING = "\n\n".join([*PARAGRAPHS, "Parcels come at noon, so be at home."])
COMMENTED = (
    "<!-- secret -->\n\n# Plan <!-- secret -->\n\nWe ship<!-- secret --> on ~~secret~~Monday.\n"
)


def words(text):
    return len(text.split())


def node_parser(chunk_size, **settings):
    settings = {"paragraphs": "markdown", "tokenizer": str.split} | settings
    return RstNodeParser(chunk_size=chunk_size, **settings)


def nodes_of(parser, text, **fields):
    return parser.get_nodes_from_documents([Document(text=text, **fields)])


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    def refuse(*arguments, **options):
        pytest.fail("A splitter must not use the network.")

    if sys.platform != "win32":  # where an event loop connects a socket to itself
        monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    for variable in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "TIKTOKEN_CACHE_DIR"):
        monkeypatch.delenv(variable, raising=False)


def test_langchain_documents_have_their_metadata_offsets_and_headings():
    splitter = RstTextSplitter(100, paragraphs="markdown", add_start_index=True)
    given = [LangChainDocument(TEXT, metadata={"source": "a.md"}), LangChainDocument("")]
    found = pickle.loads(pickle.dumps(splitter)).transform_documents(given)
    assert [document.page_content for document in found] == SECTIONS
    assert [document.metadata for document in found] == [
        {"source": "a.md", "headings": headings, "start_index": TEXT.index(section)}
        for section, headings in zip(SECTIONS, HEADINGS, strict=True)
    ]


def test_langchain_length_function_and_overlap():
    words = {"length_function": lambda text: len(text.split()), "paragraphs": "markdown"}
    found = RstTextSplitter(6, 3, **words).split_text("We ran off. They sat down. He got up.")
    assert found == ["We ran off. They sat down.", "They sat down. He got up."]


def test_langchain_chunks_hold_the_limit_even_in_a_long_word():
    found = RstTextSplitter(30, paragraphs="markdown").split_text("a" * 100)
    assert "".join(found) == "a" * 100
    assert max(map(len, found)) <= 30


def test_llama_index_nodes_have_their_metadata_offsets_and_neighbours():
    parser = RstNodeParser(chunk_size=22, paragraphs="markdown", tokenizer=str.split)
    first, second = parser.get_nodes_from_documents([Document(text=TEXT, metadata={"id": 7})])
    for node, section, headings in zip([first, second], SECTIONS, HEADINGS, strict=True):
        assert node.text == section == TEXT[node.start_char_idx : node.end_char_idx]
        assert node.metadata == {"id": 7, "headings": headings}
    assert first.next_node == second.as_related_node_info()
    assert second.prev_node == first.as_related_node_info()


def test_llama_index_ingests_with_its_own_tokenizer():
    parser = RstNodeParser(chunk_size=25, paragraphs="markdown", include_metadata=False)
    nodes = IngestionPipeline(transformations=[parser]).run(documents=[Document(text=TEXT)])
    index = VectorStoreIndex(nodes, embed_model=MockEmbedding(embed_dim=2))
    found = index.as_retriever().retrieve("scale")
    assert sorted((hit.text, hit.metadata) for hit in found) == [(text, {}) for text in SECTIONS]


@pytest.mark.parametrize("overlap", [0, 4, 9])
def test_offsets_of_repeated_text(overlap):
    nodes = nodes_of(node_parser(9, chunk_overlap=overlap), REPEATING)
    settings = {"length_function": words, "paragraphs": "markdown", "add_start_index": True}
    documents = RstTextSplitter(9, overlap, **settings).create_documents([REPEATING])
    starts = [node.start_char_idx for node in nodes]
    assert starts == [document.metadata["start_index"] for document in documents]
    assert all(REPEATING[n.start_char_idx : n.end_char_idx] == n.text for n in nodes)
    assert all(a.end_char_idx < b.end_char_idx for a, b in pairwise(nodes))
    assert overlap or starts == [0, len(PARAGRAPHS[0]) + 2, REPEATING.index("Parcels")]


def test_comments_and_struck_text_reach_no_chunk():
    splitter = RstTextSplitter(30, paragraphs="markdown", add_start_index=True)
    [document], [node] = splitter.create_documents([COMMENTED]), nodes_of(node_parser(9), COMMENTED)
    assert document.page_content == node.text == "# Plan \n\nWe ship on Monday."
    assert document.metadata == {"headings": "Plan", "start_index": COMMENTED.index("#")}
    assert (node.start_char_idx, node.end_char_idx) == (COMMENTED.index("#"), len(COMMENTED) - 1)
    assert splitter.split_text("`<!-- code -->`") == ["`<!-- code -->`"]


@pytest.mark.parametrize("text", ["", " \n\t", "<!-- secret -->"])
def test_a_blank_text_has_no_chunk(text):
    assert RstTextSplitter(paragraphs="markdown").split_text(text) == []
    assert nodes_of(node_parser(9), text) == []


def test_an_image_without_text_keeps_its_node():
    [node] = node_parser(9).get_nodes_from_documents([ImageDocument(image="aGk=")])
    assert (node.text, node.image) == ("", "aGk=")


def test_a_text_may_be_over_max_length_and_hold_a_lone_surrogate(monkeypatch):
    nlp = splitting._loaded("en_rst_small", "markdown", splitting.state_of("en_rst_small"))
    monkeypatch.setattr(nlp, "max_length", 20)
    sections = [SECTIONS[0], SECTIONS[1].replace("scale", "sc\ud83dle")]
    assert RstTextSplitter(100, paragraphs="markdown").split_text("\n\n".join(sections)) == sections
    assert node_parser(16).split_text(TEXT) == SECTIONS


def test_given_headings_stay_and_given_metadata_is_not_shared():
    given = {"headings": "Mine", "tags": []}
    documents = RstTextSplitter(100, paragraphs="markdown").create_documents([TEXT], [given])
    nodes = nodes_of(node_parser(22), TEXT, metadata=given)
    assert [part.metadata for part in (*documents, *nodes)] == [given] * 4
    assert documents[0].metadata["tags"] is not documents[1].metadata["tags"]


@pytest.mark.parametrize("limit", [20, len(SECTIONS[0]), 100])
@pytest.mark.parametrize("text", [f" {TEXT}\n", "\n" * 150 + (" " * 150).join(SECTIONS), " \n"])
def test_langchain_can_keep_the_whitespace(text, limit):
    settings = {"paragraphs": "markdown", "add_start_index": True, "strip_whitespace": False}
    found = RstTextSplitter(limit, **settings).create_documents([text])
    assert "".join(document.page_content for document in found) == text
    for document in found:
        assert 0 < len(document.page_content) <= limit
        assert text.startswith(document.page_content, document.metadata["start_index"])


def test_langchain_counts_with_tiktoken(monkeypatch):
    bundled = Path(llama_index.core.__file__).parent / "_static" / "tiktoken_cache"
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(bundled))
    settings = {"chunk_size": 25, "paragraphs": "markdown"}
    splitter = RstTextSplitter.from_tiktoken_encoder("cl100k_base", **settings)
    assert copy.deepcopy(splitter).split_text(TEXT) == SECTIONS


def test_langchain_counts_with_a_hugging_face_tokenizer():
    from transformers import ByT5Tokenizer

    settings = {"chunk_size": 100, "paragraphs": "markdown"}
    splitter = RstTextSplitter.from_huggingface_tokenizer(ByT5Tokenizer(), **settings)
    assert splitter.split_text(TEXT) == SECTIONS


def test_bad_settings_are_refused_at_once():
    for make in (RstTextSplitter, RstNodeParser):
        with pytest.raises(ValueError, match="Unknown `paragraphs`"):
            make(paragraphs="md")
        with pytest.raises(ValueError, match="overlap"):
            make(chunk_size=5, chunk_overlap=6)


@pytest.mark.parametrize(("tokenizer", "size"), [(str.split, 16), (list, 90), (None, 30)])
def test_llama_index_counts_metadata_and_headings(tokenizer, size):
    fields = {"metadata": {"source": "the blue manual", "body": TEXT}}
    fields |= {f"excluded_{mode}_metadata_keys": ["body"] for mode in ("embed", "llm")}
    nodes = nodes_of(node_parser(size, tokenizer=tokenizer), TEXT, **fields)
    tokenize = tokenizer or llama_index.core.get_tokenizer()
    for mode in (MetadataMode.EMBED, MetadataMode.LLM):
        assert max(len(tokenize(node.get_content(mode))) for node in nodes) <= size
        assert "headings: Kettle > Cleaning" in nodes[-1].get_content(mode)
    assert " ".join(node.text for node in nodes).split() == TEXT.split()


def test_llama_index_refuses_metadata_that_fills_a_chunk():
    with pytest.raises(RstError, match="metadata takes 10 tokens"):
        nodes_of(node_parser(10), TEXT, metadata={"note": "word " * 9})
    assert len(node_parser(16).split_text_metadata_aware(TEXT, "a b c")) > 2


def test_headings_that_are_empty_or_too_long_are_not_given_to_models():
    title = " ".join(["Long"] * 8)
    nodes = nodes_of(
        node_parser(10), f"We start here at the very top of the page.\n\n# {title}\n\nGo."
    )
    assert [node.metadata["headings"] for node in nodes] == ["", title]
    assert all(node.get_content(MetadataMode.EMBED) == node.text for node in nodes)


def test_llama_index_links_only_the_nodes_of_one_document():
    documents = [Document(text=TEXT, id_=name) for name in "ab"]
    nodes = node_parser(22, id_func=lambda i, doc: f"{doc.id_}{i}")(documents)
    links = [[n and n.node_id for n in (node.prev_node, node.next_node)] for node in nodes]
    assert links == [[None, "a1"], ["a0", None], [None, "b1"], ["b0", None]]
    assert [node.ref_doc_id for node in nodes] == ["a", "a", "b", "b"]
    unlinked = node_parser(22, include_prev_next_rel=False)(documents)
    assert not any(node.prev_node or node.next_node for node in unlinked)


@pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda p: pickle.loads(pickle.dumps(p))]
)
def test_a_copy_and_its_original_both_keep_their_functions(copied):
    original = node_parser(22, tokenizer=lambda text: text.split(), id_func=lambda i, doc: f"n{i}")
    for parser in (copied(original), original):
        assert {n.node_id: n.text for n in nodes_of(parser, TEXT)} == {
            "n0": SECTIONS[0],
            "n1": SECTIONS[1],
        }


def test_a_parser_comes_back_from_a_dict():
    parser = node_parser(25, chunk_overlap=3, tokenizer=None, include_metadata=False)
    assert RstNodeParser.from_json(parser.to_json()).to_dict() == parser.to_dict()
    for name, function in {"tokenizer": list, "id_func": lambda i, doc: str(i)}.items():
        data = RstNodeParser(**{name: function}).to_dict()
        assert getattr(RstNodeParser.from_dict(data, **{name: function}), name) is function
        with pytest.raises(RstError, match=f"its own {name}"):
            RstNodeParser.from_dict(data)


def test_the_cache_key_follows_the_tokenizer(monkeypatch):
    def key(**settings):
        return get_transformation_hash([Document(text=TEXT)], RstNodeParser(**settings))

    assert key(tokenizer=lambda text: text.split()) == key(tokenizer=str.split)
    keys = [key(), key(tokenizer=lambda text: text.split()), key(tokenizer=lambda text: list(text))]
    monkeypatch.setattr(llama_index.core, "global_tokenizer", str.split)
    assert len({*keys, key(), key(paragraphs="markdown")}) == 5


def test_asynchronous_calls_leave_the_event_loop_free():
    is_counting, has_answered = threading.Event(), threading.Event()

    def tokenize(text):  # it can only go on once the event loop has run beside it
        is_counting.set()
        assert has_answered.wait(30)
        return text.split()

    async def beside(call):
        is_counting.clear()
        has_answered.clear()
        task = asyncio.ensure_future(call)
        await asyncio.to_thread(is_counting.wait, 120)
        has_answered.set()
        return await task

    splitter = RstTextSplitter(
        16, paragraphs="markdown", length_function=lambda t: len(tokenize(t))
    )
    documents = asyncio.run(beside(splitter.atransform_documents([LangChainDocument(TEXT)])))
    nodes = asyncio.run(beside(node_parser(22, tokenizer=tokenize).acall([Document(text=TEXT)])))
    assert [d.page_content for d in documents] == [node.text for node in nodes] == SECTIONS


def test_calls_side_by_side_give_what_they_give_in_turn():
    parser, texts = node_parser(9), [TEXT, REPEATING] * 3

    async def together():
        return await asyncio.gather(*(parser.acall([Document(text=text)]) for text in texts))

    for text, nodes in zip(texts, asyncio.run(together()), strict=True):
        expected = [(node.text, node.start_char_idx) for node in nodes_of(parser, text)]
        assert [(node.text, node.start_char_idx) for node in nodes] == expected

"""The splitters for LangChain and LlamaIndex."""

import pickle
import socket

import pytest
from langchain_core.documents import Document as LangChainDocument
from llama_index.core import Document, MockEmbedding, VectorStoreIndex
from llama_index.core.ingestion import IngestionPipeline

from spacy_rst.integrations.langchain import RstTextSplitter
from spacy_rst.integrations.llama_index import RstNodeParser

SECTIONS = [
    "# Kettle\n\nFill the kettle with cold water. Switch it on, and wait for the click.",
    "## Cleaning\n\nBoil vinegar in it once a month, because scale slows it down.",
]
TEXT = "\n\n".join(SECTIONS)
HEADINGS = ["Kettle", "Kettle > Cleaning"]


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    def refuse(*arguments, **options):
        pytest.fail("A splitter must not use the network.")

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
    parser = RstNodeParser(chunk_size=20, paragraphs="markdown", tokenizer=str.split)
    first, second = parser.get_nodes_from_documents([Document(text=TEXT, metadata={"id": 7})])
    for node, section, headings in zip([first, second], SECTIONS, HEADINGS, strict=True):
        assert node.text == section == TEXT[node.start_char_idx : node.end_char_idx]
        assert node.metadata == {"id": 7, "headings": headings}
    assert first.next_node.node_id == second.node_id


def test_llama_index_ingests_with_its_own_tokenizer():
    parser = RstNodeParser(chunk_size=25, paragraphs="markdown", include_metadata=False)
    nodes = IngestionPipeline(transformations=[parser]).run(documents=[Document(text=TEXT)])
    index = VectorStoreIndex(nodes, embed_model=MockEmbedding(embed_dim=2))
    found = index.as_retriever().retrieve("scale")
    assert sorted((hit.text, hit.metadata) for hit in found) == [(text, {}) for text in SECTIONS]

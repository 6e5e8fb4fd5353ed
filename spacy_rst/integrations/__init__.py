"""The chunker as a text splitter for LangChain and LlamaIndex.

Neither library is required: each is imported only by its own module.
"""

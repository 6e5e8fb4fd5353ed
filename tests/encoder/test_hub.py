"""What a user is told when the hub does not hand over the encoder."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import constants

from spacy_rst import RstError
from spacy_rst.encoder.hugging_face import fetch_weights


@pytest.mark.parametrize("refused", ["config.json", "model.safetensors"])
@pytest.mark.parametrize(("status", "told"), [(429, "busy"), (503, "busy"), (403, "refuses")])
def test_a_refusal_is_named(status, told, refused, toy_encoder, tmp_path, monkeypatch):
    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            is_served = self.path.endswith("/config.json") and refused != "config.json"
            body = (toy_encoder / "config.json").read_bytes() * is_served
            self.send_response(200 if is_served else status)
            for header in (
                ("ETag", "a"),
                ("X-Repo-Commit", "b" * 40),
                ("Content-Length", len(body)),
            ):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr("time.sleep", lambda seconds: None)  # between the library's retries
        with pytest.raises(RstError, match=rf"{told}.*HTTP {status}"):
            fetch_weights("toy/encoder", None)
        server.shutdown()

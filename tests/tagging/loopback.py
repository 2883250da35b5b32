"""A Chat Completions server on loopback, for the real SDK to talk to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKENS_PER_REPLY = 1000


def entry(prompt, **changes):
    tag = {
        "reason": "It is about daily life.",
        "domains": ["social"],
        "justification": None,
        "confidence": 0.95,
    }
    return {"id": prompt["id"]} | tag | changes


def completion(content=None, *, refusal=None, finish_reason="stop"):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"total_tokens": TOKENS_PER_REPLY}}


def tags(entries):
    return completion(json.dumps({"tags": list(entries)}))


def error(status, code):
    return status, {"error": {"message": "No.", "type": code, "code": code}}


class Loopback(ThreadingHTTPServer):
    """It gives the answers in `script` first, and then `reply(prompts)`. None drops the connection."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.keys, self.script = [], set(), []
        self.reply = lambda prompts: tags(map(entry, prompts))
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def texts(self):
        return [prompt["text"] for request in self.requests for prompt in _prompts(request)]


def _prompts(request):
    return json.loads(request["messages"][-1]["content"])["prompts"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(request)
        self.server.keys.add(self.headers["authorization"])
        answer = self.server.script.pop(0) if self.server.script else self.server.reply(_prompts(request))
        if answer is None:
            return
        body = json.dumps(answer[1]).encode()
        self.send_response(answer[0])
        headers = {"content-type": "application/json", "content-length": len(body)}
        for name, value in (headers | {"retry-after-ms": 1, "retry-after": 0}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass

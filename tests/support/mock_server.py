"""A web server on loopback that answers as a test tells it to, well or badly."""

import socket
import socketserver
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

PATIENCE = 60


class Request(BaseHTTPRequestHandler):
    """Has `path` and `headers` as they came, and `endpoint`, `parameters` and `body`."""

    protocol_version = "HTTP/1.1"

    def log_message(self, *args):
        pass

    def do_GET(self):
        url = urlsplit(self.path)
        self.endpoint, self.parameters = url.path, dict(parse_qsl(url.query))
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.close_connection = True
        self.server.requests.append(self)
        answer = self.server.routes.get(self.endpoint, status(404, "404 page not found\n"))
        if callable(answer):
            answer(self)
        else:
            self.reply(answer)

    do_POST = do_GET

    def begin(self, code=200, **headers):
        self.send_response(code)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def reply(self, body, code=200, **headers):
        body = body.encode() if isinstance(body, str) else body
        self.begin(code, Content_Length=len(body), **headers)
        self.wfile.write(body)

    def chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))


def status(code, body="", **headers):
    return lambda request: request.reply(body, code, **headers)


def redirect(to, code=302):
    return status(code, Location=to)


def raw(data):
    """These bytes and no others."""
    return lambda request: request.wfile.write(data)


def chunked(body, size=1000, finish=True):
    def answer(request):
        request.begin(Transfer_Encoding="chunked")
        for at in range(0, len(body), size):
            request.chunk(body[at:][:size])
        if finish:
            request.chunk(b"")

    return answer


def silent(request):
    """Says nothing until the client leaves, and then sets the server's `abandoned`."""
    request.server.waiting.set()
    try:
        request.rfile.read(1)
    finally:
        request.server.abandoned.set()


def endless(piece=b"x" * 65536, pause=0, code=200):
    def answer(request):
        request.begin(code, Transfer_Encoding="chunked")
        while not request.server.closing.wait(pause):
            request.chunk(piece)

    return answer


def together(barrier, body):
    """Answers only once all the barrier's parties have been asked."""

    def answer(request):
        barrier.wait(PATIENCE)
        request.reply(body)

    return answer


class Mock(socketserver.ThreadingTCPServer):
    """`routes` maps a path to a body, or to a function of the Request. It is also a proxy that
    answers for every host. The test's clean-up stops it."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, test, routes, host="127.0.0.1", tls=None):
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, 0), Request)
        self.routes, self.requests, self.tls = routes, [], tls
        self.waiting, self.abandoned, self.closing = (threading.Event() for _ in range(3))
        self.port = self.server_address[1]
        self.address = f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"
        self.url = f"{'https' if tls else 'http'}://{self.address}"
        threading.Thread(target=self.serve_forever, daemon=True).start()
        test.addCleanup(self.close)

    def finish_request(self, request, client_address):
        try:
            with self.tls.wrap_socket(request, server_side=True) if self.tls else request as peer:
                super().finish_request(peer, client_address)
        except OSError:
            pass  # the client hung up, or refused the certificate

    def close(self):
        if not self.closing.is_set():
            self.closing.set()
            self.socket.shutdown(socket.SHUT_RDWR)  # wakes the loop
            self.shutdown()
            self.server_close()

    def paths(self):
        return [request.path for request in self.requests]


def closed_port(test):
    """An address at which nothing listens for as long as the test runs."""
    holder = socket.socket()
    test.addCleanup(holder.close)
    holder.bind(("127.0.0.1", 0))
    return f"127.0.0.1:{holder.getsockname()[1]}"


class Authority:
    """A certificate authority in a folder. `certificate` is its own."""

    def __init__(self, folder):
        self.folder = folder
        self.certificate, self.key = self.make("authority")

    def make(self, name, *options):
        certificate, key = self.folder / f"{name}.pem", self.folder / f"{name}.key"
        new = "openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1"
        files = ["-subj", f"/CN={name}", "-out", certificate, "-keyout", key]
        subprocess.run([*new.split(), *files, *options], check=True, capture_output=True)
        return certificate, key

    def issue(self, name, names="DNS:localhost,IP:127.0.0.1"):
        signer = ["-CA", self.certificate, "-CAkey", self.key]
        return self.make(name, *signer, "-addext", f"subjectAltName={names}")

    def server(self, identity, wants_client=False):
        """The `tls` of a Mock, for a certificate and key from issue()."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*identity)
        if wants_client:
            context.verify_mode = ssl.CERT_REQUIRED
            context.load_verify_locations(self.certificate)
        return context

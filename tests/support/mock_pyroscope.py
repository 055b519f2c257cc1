"""Pyroscope's query API, as its protocol describes it, over a list of series."""

import json
import re
import threading

from mock_server import Mock
from pprof_writer import Writer, field, message

CPU = "process_cpu:cpu:nanoseconds:cpu:nanoseconds"
MATCHER = r'(\w+)\s*(=~|!~|!=|=)\s*("(?:[^"\\]|\\.)*")'
DAY_MS = 86_400_000


def fields(data):
    """The last value of each field of a message with only numbers and text."""
    rest = iter(data)

    def varint(byte):
        return byte if byte < 0x80 else byte & 0x7F | varint(next(rest)) << 7

    found = {}
    for byte in rest:
        tag, value = varint(byte), varint(next(rest))
        found[tag >> 3] = bytes(next(rest) for _ in range(value)).decode() if tag & 7 else value
    return found


def matches(selector, labels):
    if not re.fullmatch(rf"{{({MATCHER}(,{MATCHER})*)?}}", selector):
        raise ValueError(f"parse error in {selector}")
    for key, operator, quoted in re.findall(MATCHER, selector):
        wanted, value = json.loads(quoted.replace("\\x", "\\u00")), labels.get(key, "")
        found = bool(re.fullmatch(wanted, value)) if "~" in operator else wanted == value
        if found == operator.startswith("!"):
            return False
    return True


def names(texts):
    return b"".join(field(1, text.encode()) for text in sorted(set(texts)))


class Pyroscope(Mock):
    """A series is (type, labels, time in ms, stack, value). `merges` has the type, selector, start
    and end of each merge asked for. `before_merge` may answer in its place, and return true."""

    def __init__(self, test, series, prefix="", org=None):
        methods = {
            "SelectMergeProfile": self.merge,
            "LabelValues": lambda q: names(
                s[1][q[1]] for s in self.select(q[2], q[3], q[4]) if q[1] in s[1]
            ),
            "LabelNames": lambda q: names(k for s in self.select(q[1], q[2], q[3]) for k in s[1]),
            "ProfileTypes": lambda q: b"".join(
                field(1, message(s[0].encode())) for s in self.select("{}", q[1], q[2])
            ),
        }
        base = f"{prefix}/querier.v1.QuerierService/"
        super().__init__(test, {base + name: self.route(m) for name, m in methods.items()})
        self.series, self.org, self.merges = series, org, []
        self.before_merge = lambda request, selector: False
        self.lock, self.busy, self.most_busy = threading.Lock(), 0, 0
        self.flag = f"-pyroscope={self.url}{prefix}"

    def route(self, method):
        def answer(request):
            def refuse(code, name, words):
                request.reply(json.dumps({"code": name, "message": words}), code)

            if (request.command, request.headers["Content-Type"]) != ("POST", "application/proto"):
                return request.reply("", 415)
            if self.org and request.headers["X-Scope-OrgID"] != self.org:
                return refuse(401, "unauthenticated", "no org id")
            query = fields(request.body)
            try:
                if method != self.merge or not self.intercepted(request, query[2]):
                    request.reply(method(query), Content_Type="application/proto")
            except ValueError as error:
                refuse(400, "invalid_argument", str(error))

        return answer

    def intercepted(self, request, selector):
        with self.lock:
            self.busy += 1
            self.most_busy = max(self.most_busy, self.busy)
        answered = self.before_merge(request, selector)
        with self.lock:
            self.busy -= 1
        return answered

    def select(self, selector, start, end):
        if end - start > DAY_MS:
            raise ValueError("the query time range exceeds the limit")
        return [s for s in self.series if matches(selector, s[1]) and start <= s[2] <= end]

    def merge(self, query):
        kind, selector, start, end = (query[number] for number in (1, 2, 3, 4))
        self.merges.append((kind, selector, start, end))
        chosen = [s for s in self.select(selector, start, end) if s[0] == kind]
        if not chosen:
            return b""
        parts = kind.split(":")
        writer = Writer("/".join(parts[1:3]))
        writer.raw(11, message(*map(writer.string, parts[3:5]))).raw(12, 10**9).raw(9, end * 10**6)
        for *_, stack, value in chosen:
            writer.add(stack, value)
        return writer.bytes()

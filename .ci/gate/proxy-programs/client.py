"""A client of service.py: client.py BEHAVIOUR [EMAIL_URL]. ../proxy says what each behaviour should get."""

import _socket
import os
import sys
import time

behaviour, base, order = sys.argv[1], os.environ["RETRYLAB_BASE_URL"], os.environ["RETRYLAB_OPERATION"]
charges = base + "/charges"


def fresh():
    return os.urandom(16).hex()


def send(url, key, body=None, method="POST"):
    """The status, or "timeout" or "closed". It is run hundreds of times, so it avoids slow imports."""
    _, _, address, path = url.split("/", 3)
    text = str(body or {"order": order}).replace("'", '"')
    head = f"{method} /{path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\nContent-Length: {len(text)}\r\n"
    head += f"Idempotency-Key: {key}\r\n" if key else ""
    connection = _socket.socket()
    connection.settimeout(1)
    try:
        connection.connect((b"127.0.0.1", int(address.split(":")[1])))
        connection.sendall(f"{head}\r\n{text}".encode())
        reply = b"".join(iter(lambda: connection.recv(4096), b"")).decode()
    except OSError as error:
        return "timeout" if isinstance(error, _socket.timeout) else "closed"
    finally:
        connection.close()
    if not reply:
        return "closed"
    status = int(reply.split()[1])
    if status == 307:
        return send(reply.split("Location: ")[1].split()[0], key, body, method)
    return 200 if status < 300 else status


def retry(url, key, renew=(), attempts=3, **request):
    for attempt in range(attempts):
        status = send(url() if callable(url) else url, key, **request)
        if status == 200:
            return True
        key = fresh() if status in renew else key
        time.sleep(0.02 * 2**attempt)
    return False


def together():
    import threading

    done = []

    def late(*call):
        time.sleep(os.urandom(1)[0] / 25_600)
        done.append(retry(*call))

    threads = [threading.Thread(target=late, args=call) for call in ((base + "/orders", order), (charges, None))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return all(done)


def checkout(key):
    return retry(charges, key) and retry(sys.argv[2] + "/send", order, attempts=1)


ok = {
    "right": lambda: retry(charges, order),
    "reads": lambda: (
        retry(base + "/graphql", None, body={"query": "query { orders { id } }"}) and retry(charges, order)
    ),
    "late-effect": lambda: retry(base + "/late", order),
    "two-services": lambda: any(checkout(order) for _ in range(3)),
    "stacked": lambda: any(retry(charges, fresh()) for _ in range(2)),
    "new-key-after-timeout": lambda: retry(charges, order, renew=["timeout"]),
    "new-key-after-504": lambda: retry(charges, order, renew=[504]),
    "new-key-after-409": lambda: retry(charges, order, renew=[409]),
    "id-in-path": lambda: retry(lambda: f"{charges}/{fresh()}", None, method="PUT"),
    "swallows": lambda: retry(charges, order, attempts=1) or True,
    "assertion-fails": lambda: retry(charges, order, attempts=1) or sys.exit("AssertionError: the order is not paid"),
    "redirected": lambda: retry(base + "/moved", None),
    "streamed": lambda: retry(base + "/stream", None),
    "together": together,
    "reruns-both": lambda: any(checkout(fresh()) for _ in range(3)),
}[behaviour]()
sys.exit(not ok)

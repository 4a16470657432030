import gc
import ipaddress
import signal
import socket
import sys
from argparse import ArgumentParser, Namespace

from hierparse.commands._arguments import add_device_argument
from hierparse.errors import HierparseError, needing_extra
from hierparse.languages.recent import RecentLanguages

_KEPT_LANGUAGES = 4  # one that was used longer ago is opened again


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    help_text = "a model to offer; may be repeated (default: the bundled ones)"
    add("-m", "--model", action="append", default=[], help=help_text)
    add(
        "--host", default="127.0.0.1", help="the address to listen on (default: this computer only)"
    )
    add("--port", type=int, default=8001, help="the port, or 0 for any free one (default: 8001)")
    help_text = "a host name to answer to, such as that of a proxy; may be repeated"
    add("--allow-host", action="append", default=[], metavar="NAME", help=help_text)
    help_text = "a site whose pages may call the service, or * for all; may be repeated"
    add("--allow-origin", action="append", default=[], metavar="URL", help=help_text)
    add_device_argument(parser)


def run(arguments: Namespace) -> None:
    with needing_extra("serve", "the service"):
        from hierparse.service.app import Service
        from hierparse.service.guard import ANY, LOOPBACK_NAMES
        from hierparse.service.models import Offers
        from hierparse.service.server import Server

    with _listening(arguments.host, arguments.port) as listener:
        address, port = listener.getsockname()[:2]
        own_name = f"[{address}]" if ":" in address else address
        hosts = [*LOOPBACK_NAMES, own_name, *arguments.allow_host]
        if not arguments.allow_host and not ipaddress.ip_address(address).is_loopback:
            hosts = [ANY]  # other computers may know this one by any name
        offers = Offers.load(
            arguments.model, arguments.cuda_device, arguments.include_package or ()
        )
        service = Service(offers)
        app = service.app(hosts, [url.rstrip("/") for url in arguments.allow_origin])
        server = Server(app, service.is_working)
        # uvicorn raises the signal again once it has finished, and that is no failure.
        signal.signal(signal.SIGTERM, server.handle_exit)
        RecentLanguages.limit = _KEPT_LANGUAGES
        gc.freeze()  # or every collection would walk through the models
        print(f"hierparse is serving at http://{own_name}:{port}/", file=sys.stderr, flush=True)
        server.run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        cause = getattr(error, "strerror", None) or error
        raise HierparseError(f"cannot listen on {host} at --port {port}: {cause}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or each answer waits 40 ms
    return listener

"""Lets a phone on the same network open the page."""

import io
import ipaddress
import re
import secrets
from dataclasses import dataclass, field

import ifaddr
import segno

import squaredeal

# Adapters of containers, virtual machines and tunnels, as Linux, macOS and Windows name them.
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vmnet|vbox|u?tun|wg)|virtual|vmware|hyper-v", re.IGNORECASE
)


def local_addresses() -> list[str]:
    """This machine's IPv4 addresses on private networks, the likeliest first.

    Nothing is sent to find them.
    """
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and not (
            (address := ipaddress.ip_address(ip.ip)).is_global or address.is_loopback or address.is_link_local
        )
    ]
    if not found:
        raise squaredeal.InputError("this machine is on no home network, so a phone could not reach it")
    return list(dict.fromkeys(address for *_, address in sorted(found)))


@dataclass(frozen=True)
class Invitation:
    hosts: list[str]
    port: int
    token: str = field(default_factory=lambda: secrets.token_hex(16))

    warning = "The link is not encrypted, and whoever has it can use the page. Use it only on a home network."

    @property
    def addresses(self) -> list[str]:
        return [f"http://{host}:{self.port}/?token={self.token}" for host in self.hosts]

    def code_as_text(self) -> str:
        segno.make(self.addresses[0]).terminal(text := io.StringIO(), compact=True)
        return text.getvalue()

    def as_dict(self) -> dict[str, str]:
        code = segno.make(self.addresses[0]).png_data_uri(scale=5)
        return {"address": self.addresses[0], "code": code, "warning": self.warning}

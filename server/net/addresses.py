"""The addresses by which other machines reach this one."""

import ifaddr

# Adapters that lead to containers, virtual machines or a VPN, and so not to the room.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg", "bridge")
_VIRTUAL_WORDS = ("virtual", "vpn", "tailscale")


def lan_addresses() -> list[str]:
    """IPv4, the likeliest first."""

    def is_virtual(name: str) -> bool:
        return name.startswith(_VIRTUAL) or any(word in name for word in _VIRTUAL_WORDS)

    adapters = sorted(ifaddr.get_adapters(), key=lambda it: is_virtual(it.nice_name.lower()))
    found = (ip.ip for adapter in adapters for ip in adapter.ips)
    return [ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))]

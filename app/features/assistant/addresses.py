"""Which addresses belong to the public internet."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_ASSIGNED = ip_network("2000::/3")
# On a network with only IPv6, names resolve to IPv4 addresses under this prefix.
_TRANSLATED = ip_network("64:ff9b::/96")
# Older Pythons count this block as global.
_PROTOCOLS = ip_network("192.0.0.0/24")


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        carried = IPv4Address(int(address) & 0xFFFFFFFF) if address in _TRANSLATED else None
        if carried := carried or address.ipv4_mapped or address.sixtofour:
            return is_public(str(carried))
        return address in _ASSIGNED and address.is_global and not address.teredo
    return address.is_global and not address.is_multicast and address not in _PROTOCOLS

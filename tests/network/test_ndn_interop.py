"""Against python-ndn, an independent implementation of the packet format."""

import pytest
from ndn import encoding as ndn
from ndn.security import DigestSha256Signer

from loraicn import _native

NAMES = ["/007/seq=3", "/h/32=RNP/n0/001/seq=70000", "/" + "x" * 300]


@pytest.mark.parametrize("uri", NAMES)
def test_it_parses_ours(uri):
    name, parameters, _, _ = ndn.parse_interest(_native.encode_interest(uri, 0xC0FFEE, 600))
    assert (ndn.Name.to_str(name), parameters.nonce, parameters.lifetime) == (
        uri,
        0xC0FFEE,
        600_000,
    )
    name, _, content, _ = ndn.parse_data(_native.encode_data(uri, b"\0\1" * 200))
    assert (ndn.Name.to_str(name), bytes(content)) == (uri, b"\0\1" * 200)


def test_it_reads_a_wait_as_an_application_nack():
    _, meta, content, _ = ndn.parse_data(_native.encode_wait("/a", 32))
    assert (meta.content_type, bytes(content)) == (ndn.ContentType.NACK, b"WAIT+32\0")


@pytest.mark.parametrize("uri", NAMES)
def test_we_parse_its(uri):
    parameters = ndn.InterestParam(nonce=7, lifetime=4500, must_be_fresh=True, hop_limit=9)
    interest = bytes(ndn.make_interest(uri, parameters))
    assert _native.decode_packet(interest) == {
        "label": f"Interest {uri}",
        "nonce": 7,
        "lifetime": 4.5,
    }
    data = ndn.make_data(uri, ndn.MetaInfo(freshness_period=1000), b"21.5", DigestSha256Signer())
    assert _native.decode_packet(bytes(data)) == {"label": f"Data {uri}", "content": b"21.5"}
    nack = ndn.make_network_nack(interest, ndn.NackReason.NO_ROUTE)
    assert _native.decode_packet(bytes(nack)) == {"label": f"NACK {uri}"}

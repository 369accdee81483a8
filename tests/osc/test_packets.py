import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pythonosc import slip
from pythonosc.osc_message import OscMessage

from motifbridge import MotifbridgeError
from motifbridge.osc.framing import Framing
from motifbridge.osc.packets import decode, encode

values = st.lists(
    st.integers(-(2**31), 2**31 - 1)
    | st.floats(width=32, allow_nan=False)
    | st.text(st.characters(codec="utf-8", min_codepoint=1))
)


@given(values)
def test_we_and_python_osc_read_what_we_write(arguments):
    packet = encode("/a", arguments)
    assert list(decode(packet)) == [("/a", arguments)]
    assert OscMessage(packet).params == arguments


@given(st.lists(st.binary(min_size=1), max_size=5), st.booleans(), st.integers(1, 9))
def test_frames_survive_any_split_of_the_stream(packets, use_slip, size):
    stream = b"".join(slip.encode(packet) if use_slip else Framing().frame(packet) for packet in packets)
    framing = Framing()
    assert [
        p for first in range(0, len(stream), size) for p in framing.packets(stream[first : first + size])
    ] == packets


def test_slip_with_one_end_between_frames_and_none_before():
    assert list(Framing().packets(b"/a\xc0/b\xc0/c")) == [b"/a", b"/b"]


def bundle(*elements):
    return b"#bundle\0" + b"\xff" * 8 + b"".join(len(element).to_bytes(4) + element for element in elements)


def test_bundles_nest_and_other_tags_read_as_numbers_and_text():
    odd = b"/b\0\0,SidTh\0\0abc\0\0\0\0\7" + b"\x40\x04" + bytes(6) + bytes(7) + b"\2"
    assert list(decode(bundle(encode("/a", [1]), bundle(odd)))) == [("/a", [1]), ("/b", ["abc", 7, 2.5, 1, 2])]


@pytest.mark.parametrize(
    ("packet", "cause"),
    [
        (bundle() + b"\xff\xff\xff\xfc", "claims -4"),
        (encode("/a", [1.5])[:-4], "cut short"),
        (b"/a\0\0,b\0\0", "type tag 'b'"),
        (b"/a\0\0,s\0\0\xff\0\0\0", "UTF-8"),
        (b"", "neither"),
    ],
)
def test_a_malformed_packet_names_its_fault(packet, cause):
    with pytest.raises(MotifbridgeError, match=cause):
        list(decode(packet))


@given(st.sampled_from([b"", b"/a\0\0,", b"/a\0\0,sifdh\0\0", bundle()]), st.binary(max_size=40))
def test_any_bytes_raise_only_our_error(head, tail):
    with contextlib.suppress(MotifbridgeError):
        assert all(message.address.startswith("/") for message in decode(head + tail))

"""The contract, message by message, as a client that shares none of our code would see it."""

import random
import socket
from itertools import count

import pytest
from pythonosc import slip
from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import build_msg

import motifbridge
from motifbridge import Clip, MotifbridgeError
from motifbridge.examples import MELODY, MOTIF
from motifbridge.osc.client import Client
from tests.support.jack import wait_until
from tests.support.music import tune

ids = (f"protocol-{number}" for number in count())


class Udp:
    def __init__(self, port):
        self.socket, self.to = socket.socket(socket.AF_INET, socket.SOCK_DGRAM), ("127.0.0.1", port)
        self.socket.bind(("127.0.0.1", 0))
        self.socket.settimeout(30)

    def send(self, *messages):
        for message in messages:
            self.socket.sendto(
                message if isinstance(message, bytes) else build_msg(message[0], list(message[1:])).dgram, self.to
            )

    def answer(self):
        messages = []
        while not messages or messages[-1][0] not in ("/done", "/error"):
            message = OscMessage(self.socket.recv(9216))
            messages.append([message.address, *message.params])
        return messages

    def ask(self, *messages):
        self.send(*messages)
        return self.answer()


@pytest.fixture
def udp(server):
    client = Udp(server.port)
    with client.socket:
        yield client
        assert client.ask(["/status", "after"])[0][:2] == ["/done", "after"], (
            "an extra answer, or none to the next request"
        )


def request(name, notes, *parameters, id=None):
    id = id or next(ids)
    chunks = [
        ["/notes", id, index, 0, 0, *(v for n in notes[first : first + 48] for v in n)]
        for index, first in enumerate(range(0, len(notes), 48))
    ]
    return [*chunks, [f"/{name}", id, "chunks", len(chunks), *parameters]]


def notes_in(messages):
    values = [value for message in messages if message[0] == "/notes" for value in message[5:]]
    return tuple(zip(*[iter(values)] * 4, strict=True))


def test_a_whole_transcript(udp, server):
    (take,) = motifbridge.inpaint(Clip(MELODY.notes), gap="4-5,8", seed=7)
    *notes, fields, done = udp.ask(*request("inpaint", MELODY.notes, "gap", "4-5,8", "seed", 7, id="one"))
    assert notes == [["/notes", "one", 0, 1, 0, *(value for note in take.notes for value in note)]]
    assert fields == [
        *("/take", "one", 1, "start", 11520, "end", 30720, "spans", "11400-19080 26760-30600", "parts", "0"),
        *("seed", 7, "key", str(take.key), "meter", "4/4", "label", "inpaint 4-5,8"),
        *("ignored", "", "assumed", f"the key is {take.key}", "roles", "melody"),
    ]
    assert done[:7] == ["/done", "one", "takes", 1, "chunks", 1, "ms"]
    assert len(wait_until(lambda: [line for line in server.log if "'one'" in line])) == 1


def test_two_thousand_notes_each_way_shuffled_and_doubled(udp):
    clip = tune(128, every=240)
    messages = request("inpaint", clip.notes, "gap", "1-128", "seed", 1, "amount", 0)
    random.Random(0).shuffle(messages := messages + messages[:9])
    answer = udp.ask(*messages)
    assert notes_in(answer) == clip.notes
    assert [m[2] for m in answer if m[0] == "/notes"] == list(range(answer[-1][5])) == list(range(43))


def test_a_lost_chunk_is_named_and_the_request_can_be_completed(udp):
    first, lost, last, head = request("analyze", tune(16).notes)
    assert udp.ask(first, last, head) == [["/error", head[1], "incomplete", "/notes chunk 1 of 3 did not arrive"]]
    assert udp.ask(lost, head)[-1][0] == "/done"


def test_notes_without_their_request_are_named(udp):
    assert "request" in udp.ask(request("vary", MOTIF.notes)[0])[0][3]


def test_a_repeat_gets_the_same_answer_and_other_content_an_error(udp, server):
    messages = request("vary", MOTIF.notes, "takes", 2)
    first, other = udp.ask(*messages), Udp(server.port)
    with other.socket:
        assert udp.ask(*messages) == other.ask(messages[-1]) == first
    changed_notes = request("vary", MOTIF.notes[1:], "takes", 2, id=first[0][1])
    for clash in (request("vary", MOTIF.notes, "takes", 3, id=first[0][1]), changed_notes, changed_notes[::-1]):
        assert "other content" in udp.ask(*clash)[0][3]
    assert udp.ask(*messages) == first


def test_ten_clicks_get_ten_answers(udp):
    requests = [request("vary", MOTIF.notes) for _ in range(10)]
    udp.send(*(message for messages in requests for message in messages))
    assert [udp.answer()[-1][:2] for _ in requests] == [["/done", messages[0][1]] for messages in requests]


def test_values_as_max_and_people_send_them(udp):
    floats = [tuple(map(float, note)) for note in MELODY.notes]
    plain = udp.ask(*request("inpaint", MELODY.notes, "gap", "5", "key", "Eb minor", "low", 60, "seed", 3))
    typed = udp.ask(
        *request(
            "inpaint", floats, "gap", 5.0, "key", "e♭ MINOR ", "low", "C4", "seed", 3.0, "play", "false", "role", ""
        )
    )
    assert notes_in(typed) == notes_in(plain) != ()


def test_lock_counts_notes_in_the_order_sent(udp):
    by_pitch = sorted(MELODY.notes)
    inside = [index for index, note in enumerate(by_pitch) if 15360 <= note.start < 19200][:3]
    answer = udp.ask(*request("inpaint", by_pitch, "gap", "5", "lock", " ".join(map(str, inside)), "low", 84))
    assert [note for note in sorted(notes_in(answer)) if note[0] < 84] == [by_pitch[index] for index in inside]


def test_a_prompt_arrives_whole(udp):
    prompt = '悲伤的, "rainy" 🌧 night; it\'s\nin F# minor'
    assert (
        notes_in(udp.ask(["/compose", next(ids), "prompt", prompt, "seed", 1]))
        == motifbridge.compose(prompt, seed=1)[0].notes
    )


def test_replies_and_errors_go_to_the_reply_port(udp, server):
    listener = Udp(server.port)
    with listener.socket:
        port = float(listener.socket.getsockname()[1])
        udp.send(["/status", "a", "reply_port", port])
        assert listener.answer()[0][:3] == ["/done", "a", "version"]
        udp.send(["/notes", "faulty", 0, 0, 0, 60], ["/vary", "faulty", "chunks", 1, "reply_port", port])
        assert listener.answer()[0][:3] == ["/error", "faulty", "invalid"]


@pytest.mark.parametrize(
    ("messages", "code", "cause"),
    [
        (request("inpaint", MELODY.notes, "gap", "5", "takes", 0), "invalid", "takes is 0; use 1 to 128"),
        (request("inpaint", MELODY.notes, "gap", "5", "takes", 129), "limit", "takes is 129"),
        (request("inpaint", MELODY.notes, "gapp", "5"), "invalid", "did you mean gap"),
        (request("inpaint", MELODY.notes, "gap"), "invalid", "'gap' has no value"),
        (request("inpaint", MELODY.notes, "gap", "5", "temperature", float("nan")), "invalid", "temperature is nan"),
        (request("inpaint", [(200, 0, 1, 1)], "gap", "1"), "invalid", "pitch 200"),
        (request("extend", MELODY.notes, "style", "nobody"), "invalid", "no style 'nobody'"),
        ([request("vary", MOTIF.notes, id="uncounted")[0], ["/vary", "uncounted"]], "invalid", "chunks is 0"),
        ([["/vary", next(ids), "chunks", 10**6]], "invalid", "0 to 8192"),
        ([["/*", next(ids)]], "invalid", "there is no '/*'"),
        ([["/status"]], "invalid", "must be an id"),
        ([["/play", next(ids), "request", "never"]], "invalid", "no takes"),
        ([b"#bundle\0" + bytes(8) + b"\xff\xff\xff\xfc"], "invalid", "malformed"),
    ],
)
def test_bad_input_gets_one_error_that_names_the_cause(udp, messages, code, cause):
    ((address, _, got, text),) = udp.ask(*messages)
    assert (address, got) == ("/error", code)
    assert cause in text


@pytest.mark.parametrize("use_slip", [False, True])
def test_tcp_answers_in_the_framing_that_it_was_asked_in(server, use_slip):
    packet = build_msg("/stop", ["tcp"]).dgram
    frame = slip.encode if use_slip else lambda data: len(data).to_bytes(4) + data
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        for byte in frame(packet):
            connection.sendall(bytes([byte]))
        assert connection.recv(999) == frame(build_msg("/done", ["tcp"]).dgram)


def test_a_client_that_closes_its_sending_half_is_still_answered(server):
    packet = build_msg("/folk", [next(ids)]).dgram
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(len(packet).to_bytes(4) + packet)
        connection.shutdown(socket.SHUT_WR)
        assert b"/notes" in connection.recv(99)


def test_a_frame_past_the_limit_is_refused_at_once(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall((2**30).to_bytes(4))
        assert b"the limit is 1048576" in connection.recv(999)


def test_silent_connections_lock_nobody_out(server):
    silent = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(70)]
    with Client(port=server.port) as client:
        assert client.request("vary", MOTIF).takes
    for connection in silent:
        connection.close()


def test_a_long_job_lets_others_pass_and_can_be_cancelled(udp, client):
    messages = request("extend", MELODY.notes, "bars", 256, "takes", 64)
    udp.send(*messages)
    assert client.request("vary", MOTIF).takes
    assert client.control("cancel", request=messages[0][1]) == {"cancelled": 1}
    assert udp.answer()[0][2] == "cancelled"


def test_a_flood_is_refused_and_holds_up_no_other_client(udp, client):
    flood = [next(ids) for _ in range(80)]
    udp.send(*(["/extend", id, "bars", 256, "takes", 64] for id in flood))
    outcomes = {}
    while flood[-1] not in outcomes:  # only then has the server read them all
        _, id, outcomes[id], *_ = udp.answer()[-1]
    assert client.request("vary", MOTIF).takes
    for id in flood:
        client.control("cancel", request=id)
    outcomes |= {(last := udp.answer()[-1])[1]: last[2] for _ in range(len(flood) - len(outcomes))}
    assert (set(outcomes), outcomes[flood[-1]]) == (set(flood), "busy")


def test_play_waits_for_a_request_that_is_still_running(udp):
    messages = request("extend", MELODY.notes, "bars", 16)
    udp.send(*messages, ["/play", "early", "request", messages[0][1]])
    assert udp.answer()[-1][0] == "/done"
    assert udp.answer()[0][:3] == ["/error", "early", "midi"]  # it got as far as looking for a port


def test_without_midi_play_1_still_gives_the_takes_and_play_says_why_not(client):
    reply = client.request("vary", MOTIF, play=1)
    assert "MIDI is off" in reply.takes[0].details["not_played"]
    with pytest.raises(MotifbridgeError, match="MIDI is off"):
        client.control("play", request=reply.id)

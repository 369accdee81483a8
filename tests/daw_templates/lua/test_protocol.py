"""The shared Lua, on both Lua versions, against the Python codecs and the real server's mailbox."""

import secrets
from importlib import import_module

import pytest

from motifbridge.daw_templates.lua import bundle, literal, quote
from motifbridge.operations import COMMON, OPERATIONS
from motifbridge.osc.framing import Framing
from motifbridge.osc.mailbox import mailbox_folder
from motifbridge.osc.packets import decode, encode
from motifbridge.osc.wire import named, note_chunks
from motifbridge_models.music.clip import Clip
from motifbridge_models.music.note import Note
from tests.support.jack import wait_until

AWKWARD = 'a, "b" ]] \\ \n 🎹 欢快 --[['
TUNE = [Note(60 + (5 * n) % 12, 480 * n, 480, 80) for n in range(64)]


@pytest.fixture(params=["lua53", "lua54"])
def run(request):
    """Runs Lua as a host with no `require` would. Strings cross as bytes."""
    lua = import_module(f"lupa.{request.param}").LuaRuntime(encoding=None)
    lua.execute(b"require, package, dofile = nil")
    return lambda source, *arguments: lua.execute(bundle(source).encode(), *arguments)


def lua_notes(notes):
    return literal([note._asdict() for note in notes])


def python_notes(table):
    return [Note(*(note[name.encode()] for name in Note._fields)) for note in table.values()]


def gathered(run, packets):
    source = """
        local osc, reply = require("osc"), require("reply").new()
        for _, packet in ipairs((osc.unframe(...))) do
          local outcome = reply:add(osc.decode(packet))
          if outcome then return outcome end
        end"""
    return run(source, b"".join(map(Framing().frame, packets)))


def reply_packets(notes):
    chunks = note_chunks("r", 0, 1, [(0, notes[:1])], "/removed") + note_chunks("r", 1, 1, [(0, notes)])
    fields = {"start": 0, "end": 3840, "parts": "0 2", "names": ";Bass", "roles": "melody bass", "ends": "3000 3840"}
    fields |= {"cue": "-960 3840", "markers": "0 intro;3840 pre chorus"}
    return chunks, [named("/take", ["r", 1], fields), named("/done", ["r"], {"takes": 1, "chunks": len(chunks)})]


def test_quoted_text_stays_text(run):
    assert run(f"return {quote(AWKWARD + chr(0) + '1')}") == (AWKWARD + "\0" + "1").encode()
    assert run(f"return ({literal({'end': [None, True, -1.5]})})['end'][3]") == -1.5


def test_a_bundle_holds_only_what_it_reaches():
    script = bundle('require("mine")', {"mine": 'return require("request")', "unused": "return 1"})
    assert [name for name in ("mine", "request", "osc", "unused", "reply") if f'loaders["{name}"]' in script] == [
        "mine",
        "request",
        "osc",
    ]


@pytest.mark.parametrize("arguments", [[], ["", "abc", "abcd", AWKWARD], [0, -1, 2**31 - 1, 0.5, "x"]])
def test_messages_match_the_python_codec(run, arguments):
    packet = encode("/take", arguments)
    assert run(f'return require("osc").encode("/take", {literal(arguments)})') == packet
    decoded = run('return require("osc").decode(...).arguments', packet).values()
    assert [value.decode() if isinstance(value, bytes) else value for value in decoded] == arguments


def test_whole_floats_and_booleans_go_as_integers(run):
    assert run('return require("osc").encode("/a", {16777217.0, true, false})') == encode("/a", [16777217, 1, 0])


@pytest.mark.parametrize("packet", [b"", b"/a", b"/a\0\0,i\0\0\0", b"/a\0\0,b\0\0\0\0\0\0", b"#bundle\0" + bytes(8)])
def test_what_is_not_a_message_decodes_to_nil(run, packet):
    assert run('return require("osc").decode(...)', packet) is None


def test_frames_survive_any_cut(run):
    stream = b"".join(map(Framing().frame, [b"abcd", b"\0\0\0\0efgh"]))
    source = """
        local osc, head, tail = require("osc"), ...
        local first, rest = osc.unframe(head)
        return table.concat(first) .. table.concat((osc.unframe(rest .. tail)))"""
    assert {run(source, stream[:cut], stream[cut:]) for cut in range(len(stream) + 1)} == {b"abcd\0\0\0\0efgh"}


def lua_track(notes, fields=""):
    return f'{{ name = "a;b", notes = {lua_notes(notes)}, {fields} }}'


def test_a_request_is_chunked_as_the_python_client_chunks_it(run):
    tracks = [lua_track(TUNE, "chosen = true, finish = 9"), lua_track([]), lua_track(TUNE[:3], "channel = 9")]
    source = f'return require("request").packets("r", "vary", {{seed = 7, key = ""}}, {{ {", ".join(tracks)} }})'
    *chunks, head = run(source).values()
    assert chunks == note_chunks("r", 0, 0, enumerate([TUNE, [], TUNE[:3]]))
    described = "chosen 0 9 a,b;context 0 0 a,b;context drums 0 0 a,b"
    assert list(decode(head)) == [("/vary", ["r", "chunks", 3, "tracks", described, "seed", 7])]


def test_a_reply_of_2000_notes_survives_repeated_and_late_chunks(run):
    notes = [Note(n % 128, n - 120, 10, 1 + n % 127) for n in range(2000)]
    chunks, ending = reply_packets(notes)
    take = gathered(run, [*reversed(chunks), chunks[3], *ending])[b"takes"][1]
    own, new = take[b"parts"].values()
    assert (python_notes(own[b"added"]), python_notes(own[b"removed"])) == (notes, notes[:1])
    assert (new[b"track"], new[b"name"], new[b"finish"], python_notes(new[b"added"])) == (3, b"Bass", 3840, [])
    assert dict(take[b"markers"][2]) == {b"tick": 3840, b"name": b"pre chorus"}


def test_a_lost_piece_of_a_reply_is_named(run):
    chunks, (take, done) = reply_packets(TUNE * 2)
    assert b"chunk 1 of 4" in gathered(run, [chunks[0], *chunks[2:], take, done])[b"error"][b"message"]
    assert b"/take 1 of 1" in gathered(run, [*chunks, done])[b"error"][b"message"]


def test_a_removal_finds_one_note_each_even_if_rounded_and_a_nudged_note_knows_its_own(run):
    twin, rounded, other = Note(60, 840, 100), Note(62, 961, 100), Note(64, 1920, 100)
    removed, added = lua_notes([twin, Note(62, 960, 100)]), lua_notes([twin._replace(start=850), other])
    found, first, second = run(f"""
        local part = {{ removed = {removed}, added = {added} }}
        local found = require("changes").removed(part, {lua_notes([twin, twin, rounded, other])})
        return found, part.added[1].was == found[1], part.added[2].was""")
    assert (python_notes(found), first, second) == ([twin, rounded], True, None)


def asked(run, folder, name, values, parts="nil"):
    unique = quote(secrets.token_hex(6))
    step = run(f"""
        local client = require("client").new(require("mailbox").open({quote(str(folder))}, {unique}), {unique})
        local outcome
        client:request({quote(name)}, {literal(values)}, {parts}, function(result) outcome = result end)
        return function()
          if not client:poll() then client:close("no server") end
          return outcome
        end""")
    return wait_until(step, 60)


def test_the_mailbox_gives_the_same_take_as_a_socket(run, server, client):
    values = {"gap": "3-4", "seed": 7}
    outcome = asked(
        run, mailbox_folder(server.port), "inpaint", values, f"{{ {lua_track(TUNE, 'chosen = true, finish = 30720')} }}"
    )
    expected = client.request("inpaint", Clip(TUNE), **values).takes[0].notes
    assert expected
    assert set(python_notes(outcome[b"takes"][1][b"parts"][1][b"added"])) == set(expected) - set(TUNE)


def test_the_description_is_the_operations_table(run, server):
    table = run('return require("description").read(...)', asked(run, mailbox_folder(server.port), "describe", {}))
    assert [(row[b"name"].decode(), row[b"clip"].decode()) for row in table[b"operations"].values()] == [
        (name, row.clip) for name, row in OPERATIONS.items()
    ]
    for owner, parameters in ({name: row.own for name, row in OPERATIONS.items()} | {"common": COMMON}).items():
        read = table[b"parameters"][owner.encode()].values()
        assert [
            (p[b"name"].decode(), len(p[b"choices"]) * (p[b"kind"] == b"choice"), p[b"default"] is None) for p in read
        ] == [(p.name, len(p.choices), p.default is None) for p in parameters]


def test_with_no_server_the_request_ends_in_an_error(run, tmp_path):
    assert dict(asked(run, tmp_path / "absent", "status", {})[b"error"]) == {
        b"code": b"unreachable",
        b"message": b"no server",
    }


def test_closing_withdraws_unread_letters(run, tmp_path):
    link = run(f'return require("mailbox").open({quote(str(tmp_path))}, "me")')
    assert link[b"send"](link, b"one") and link[b"send"](link, b"two")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["me.0.in", "me.1.in"]
    link[b"close"](link)
    assert not list(tmp_path.iterdir())

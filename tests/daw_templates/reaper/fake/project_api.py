"""The calls of REAPER's API that read and change a project. Numbers come back as floats, and 0 is true in Lua."""

import copy
import struct

from .project import MUTED, SELECTED, Event, Item, Project, Source, Take, Track
from .strict import Misuse

Proj = int | Project
END_MARKER = b"\xb0\x7b\x00"


def _nth(things, index):
    return things[index] if 0 <= index < len(things) else None


def _set(numbers, key, value):
    if key not in numbers:
        raise Misuse(key)
    numbers[key] = value
    return True


class MidiApi:
    def MIDI_CountEvts(self, take: Take):
        notes = len(take.source.pairs())
        return len(take.source.events) - notes, notes, len(take.source.events) - 2 * notes, 0

    def MIDI_GetNote(self, take: Take, index: int):
        if index == 0 or self._listed[0] is not take:  # pairing again for each note would take quadratic time
            self._listed = take, take.source.pairs()
        on, off = self._listed[1][index]
        flags = bool(on.flags & SELECTED), bool(on.flags & MUTED)
        return True, *flags, float(on.ppq), float(off.ppq), on.message[0] & 0x0F, *on.message[1:]

    def MIDI_InsertNote(
        self, take: Take, chosen: bool, muted: bool, on: int, off: int, channel: int, pitch: int, velocity: int, _: bool
    ):
        if not (0 <= on < off and 0 <= channel < 16 and 0 <= pitch < 128 and 0 < velocity < 128):
            raise Misuse((on, off, channel, pitch, velocity))
        self._edited(take).add_note(on, off, pitch, velocity, channel, chosen * SELECTED + muted * MUTED)
        return True

    def MIDI_DeleteNote(self, take: Take, index: int):
        for event in take.source.pairs()[index]:
            self._edited(take).events.remove(event)
        return True

    def _edited(self, take):
        if take.source.file:
            raise Misuse(f"the edit would reach {take.source.file}")
        if not self._host.undo_depth:
            raise Misuse("an edit outside an undo block")
        return take.source

    def MIDI_DisableSort(self, take: Take):
        take.source.is_sorting = False

    def MIDI_Sort(self, take: Take):
        take.source.sort()

    def MIDI_GetAllEvts(self, take: Take, _: str):
        events = [*take.source.events, Event(take.source.length, END_MARKER)]
        return True, b"".join(
            struct.pack("<iBi", event.ppq - previous, event.flags, len(event.message)) + event.message
            for previous, event in zip([0, *(event.ppq for event in events)], events, strict=False)
        )

    def MIDI_SetAllEvts(self, take: Take, buffer: bytes):
        events, position, ppq = [], 0, 0
        while position < len(buffer):
            offset, flags, size = struct.unpack_from("<iBi", buffer, position)
            ppq, position = ppq + offset, position + 9 + size
            events.append(Event(ppq, buffer[position - size : position], flags))
        if events[-1].message != END_MARKER:
            raise Misuse("the end marker is not last")
        self._edited(take).events, take.source.length = events[:-1], ppq
        return True

    def MIDI_GetHash(self, take: Take, notes_only: bool, _: str):
        return True, str(hash(repr(take.source.dump())))

    def MIDI_GetScale(self, take: Take, _root: int, _mask: int, _name: str):
        return *take.scale, ""

    def MIDI_GetProjQNFromPPQPos(self, take: Take, ppq: float):
        return take.qn(ppq)

    def MIDI_GetPPQPosFromProjQN(self, take: Take, qn: float):
        return (qn - take.zero) * take.source.ppq * take.numbers["D_PLAYRATE"]


class TimeApi:
    def TimeMap2_timeToQN(self, _: Proj, seconds: float):
        return self._project.qn(seconds) - 1e-11  # never quite exact

    def TimeMap2_QNToTime(self, _: Proj, qn: float):
        return self._project.seconds(qn)

    def TimeMap_QNToMeasures(self, _: Proj, qn: float):
        return self._project.measure(qn)[:3]

    def TimeMap_GetTimeSigAtTime(self, _: Proj, seconds: float):
        qn = self._project.qn(seconds)
        return *self._project.measure(qn)[3:], self._project.tempo(qn)

    def GetSet_LoopTimeRange2(self, _: Proj, is_set: bool, is_loop: bool, start: float, end: float, seek: bool):
        if is_set:
            self._project.time_selection = start, end
        return self._project.time_selection

    def CountProjectMarkers(self, _: Proj):
        return len(self._project.markers), len(self._project.markers), 0

    def EnumProjectMarkers(self, index: int):
        id, (seconds, name) = sorted(self._project.markers.items(), key=lambda marker: marker[1])[index]
        return index + 1, False, seconds, 0.0, name, id

    def AddProjectMarker(self, _: Proj, is_region: bool, start: float, end: float, name: str, wanted: int):
        self._project.markers[id := max(self._project.markers, default=0) + 1] = start, name
        return id

    def DeleteProjectMarker(self, _: Proj, id: int, is_region: bool):
        return bool(self._project.markers.pop(id))

    def GetPlayStateEx(self, _: Proj):
        return int(self._project.playhead is not None)

    def GetPlayPosition2Ex(self, _: Proj):
        return self._project.playhead

    def GetCursorPositionEx(self, _: Proj):
        return self._project.cursor

    def Master_GetPlayRate(self, _: Proj):
        return self._host.play_rate

    def SetEditCurPos(self, seconds: float, move_view: bool, seek: bool):
        self._project.cursor = seconds

    def OnPlayButton(self):
        self._project.playhead = self._project.cursor

    def OnStopButton(self):
        self._project.playhead = None


class ItemApi:
    def CountSelectedMediaItems(self, _: Proj):
        return sum(item.selected for item in self._project.items)

    def GetSelectedMediaItem(self, _: Proj, index: int):
        return _nth([item for item in self._project.items if item.selected], index)

    def SelectAllMediaItems(self, _: Proj, selected: bool):
        for item in self._project.items:
            item.selected = selected

    def SetMediaItemSelected(self, item: Item, selected: bool):
        item.selected = selected

    def GetMediaItemInfo_Value(self, item: Item, key: str):
        return item.numbers[key]

    def SetMediaItemInfo_Value(self, item: Item, key: str, value: float):
        return _set(item.numbers, key, value)

    def GetMediaItem_Track(self, item: Item):
        return item.track

    def CreateNewMIDIItemInProj(self, track: Track, start: float, end: float, is_qn: bool):
        return track.add_item(*((start, end) if is_qn else map(self._project.qn, (start, end))))

    def DeleteTrackMediaItem(self, track: Track, item: Item):
        track.items.remove(item)
        return True

    def CountTakes(self, item: Item):
        return len(item.takes)

    def GetTake(self, item: Item, index: int):
        return _nth(item.takes, index)

    def GetActiveTake(self, item: Item):
        return item.active

    def SetActiveTake(self, take: Take):
        take.item.active = take

    def TakeIsMIDI(self, take: Take):
        return take.source is not None

    def GetMediaItemTake_Item(self, take: Take):
        return take.item

    def GetMediaItemTake_Source(self, take: Take):
        return take.source

    def GetMediaSourceType(self, source: Source, _: str):
        is_pooled = sum(take.source is source for take in self._project.takes) > 1
        return "MIDIPOOL" if is_pooled and not self._host.hides_pools else "MIDI"

    def GetMediaSourceFileName(self, source: Source, _: str):
        return source.file

    def GetMediaItemTakeByGUID(self, _: Proj, guid: str):
        return next((take for take in self._project.takes if take.texts["GUID"] == guid), None)

    def GetMediaItemTakeInfo_Value(self, take: Take, key: str):
        return take.numbers[key]

    def SetMediaItemTakeInfo_Value(self, take: Take, key: str, value: float):
        return _set(take.numbers, key, value)

    def GetSetMediaItemTakeInfo_String(self, take: Take, key: str, text: str, is_set: bool):
        if key not in take.texts and not key.startswith("P_EXT:"):
            raise Misuse(key)
        if is_set:
            take.texts[key] = text
        return key in take.texts, take.texts.get(key, "")

    def MIDIEditor_GetActive(self):
        return self._project if self._host.edited_take else None

    def MIDIEditor_GetTake(self, editor: Project):
        return self._host.edited_take

    def MarkTrackItemsDirty(self, track: Track, item: Item):
        pass

    def UpdateItemInProject(self, item: Item):
        pass

    def _item_action(self, command):
        """Locked items are skipped without a word."""
        if not self._host.undo_depth:
            raise Misuse("an action outside an undo block is an undo step of its own")
        for item in [item for item in self._project.items if item.selected and not item.locked]:
            index = item.takes.index(item.active)
            if command == 40639:
                item.active = item.active.duplicate()
                item.takes.insert(index + 1, item.active)
            elif command == 40129:
                del item.takes[index]
                item.active = item.takes[min(index, len(item.takes) - 1)]
            elif command == 40684 or (not item.active.source.file and self._host.can_unpool):
                item.active.source = copy.deepcopy(item.active.source)
                item.active.source.file = ""


class TrackApi:
    def CountTracks(self, _: Proj):
        return len(self._project.tracks)

    def GetTrack(self, _: Proj, index: int):
        return _nth(self._project.tracks, index)

    def CountSelectedTracks(self, _: Proj):
        return sum(track.selected for track in self._project.tracks)

    def GetSelectedTrack(self, _: Proj, index: int):
        return _nth([track for track in self._project.tracks if track.selected], index)

    def InsertTrackAtIndex(self, index: int, defaults: bool):
        self._project.tracks.insert(index, Track(self._project))

    def CountTrackMediaItems(self, track: Track):
        return len(track.items)

    def GetTrackMediaItem(self, track: Track, index: int):
        return _nth(track.items, index)

    def GetMediaTrackInfo_Value(self, track: Track, key: str):
        return self._project.tracks.index(track) + 1.0 if key == "IP_TRACKNUMBER" else track.numbers[key]

    def SetMediaTrackInfo_Value(self, track: Track, key: str, value: float):
        return _set(track.numbers, key, value)

    def GetSetMediaTrackInfo_String(self, track: Track, key: str, text: str, is_set: bool):
        if key != "P_NAME":
            raise Misuse(key)
        track.name = text if is_set else track.name
        return True, track.name

    def TrackFX_AddByName(self, track: Track, name: str, is_input: bool, instantiate: int):
        track.effects.append(name)
        return len(track.effects) - 1

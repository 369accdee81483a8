-- What the user's selection means: which item is the clip, where a new one would go, and which tracks are context.
local bars = require("bars")
local clip = require("clip")

local selection = {}

local MOST_CONTEXT_TRACKS = 63

function selection.items()
  local items = {}
  for index = 0, reaper.CountSelectedMediaItems(0) - 1 do
    items[index + 1] = reaper.GetSelectedMediaItem(0, index)
  end
  return items
end

local function edited_item()
  local editor = reaper.MIDIEditor_GetActive()
  local take = editor and reaper.MIDIEditor_GetTake(editor)
  return take and reaper.ValidatePtr2(0, take, "MediaItem_Take*") and reaper.GetMediaItemTake_Item(take) or nil
end

-- Of several selected items, the one in the MIDI editor wins, then one on the first selected track, then the first.
function selection.take()
  local edited, track, items = edited_item(), reaper.GetSelectedTrack(0, 0), selection.items()
  local best, best_rank = nil, 0
  for _, item in ipairs(#items > 0 and items or { edited }) do
    local rank = item == edited and 3 or reaper.GetMediaItem_Track(item) == track and 2 or 1
    if rank > best_rank and clip.midi_take(item) then best, best_rank = clip.midi_take(item), rank end
  end
  return best
end

-- On the first selected track, at the time selection or else the edit cursor.
function selection.blank()
  return clip.blank(reaper.GetSelectedTrack(0, 0), bars.time_selection() or bars.qn(reaper.GetCursorPositionEx(0)))
end

-- The tracks, other than `own`, that are selected or have a selected item.
function selection.other_tracks(own)
  local tracks, seen = {}, { [own or false] = true }
  local function add(track)
    if not seen[track] then tracks[#tracks + 1], seen[track] = track, true end
  end
  for index = 0, reaper.CountSelectedTracks(0) - 1 do
    add(reaper.GetSelectedTrack(0, index))
  end
  for _, item in ipairs(selection.items()) do
    add(reaper.GetMediaItem_Track(item))
  end
  return tracks
end

local function pitched_notes(track, from, to, origin)
  local notes = {}
  for index = 0, reaper.CountTrackMediaItems(track) - 1 do
    local item = reaper.GetTrackMediaItem(track, index)
    local take, start, finish = clip.midi_take(item), clip.edges(item)
    if take and start < to and finish > from and reaper.GetMediaItemInfo_Value(item, "B_MUTE") == 0 then
      for _, note in ipairs(clip.heard_notes(take, math.max(start, from), math.min(finish, to), origin)) do
        if note.stored.channel ~= clip.DRUM_CHANNEL then notes[#notes + 1] = note end
      end
    end
  end
  return notes
end

-- One part for each other track that has notes from the clip's start to `finish`. Drums would be taken for harmony.
function selection.context(read, finish)
  local parts = {}
  for _, track in ipairs(selection.other_tracks(read.track)) do
    local notes = pitched_notes(track, math.min(read.start, read.origin), finish, read.origin)
    if #notes > 0 and #parts < MOST_CONTEXT_TRACKS then parts[#parts + 1] = notes end
  end
  return parts
end

return selection

-- What is selected: the items to work on, where a new one would go, and the tracks to listen to.
local bars = require("bars")
local clip = require("clip")

local selection = {}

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

-- That one, and then one selected MIDI item from each other track.
function selection.takes()
  local takes = { selection.take() }
  local seen = { [takes[1] and reaper.GetMediaItem_Track(reaper.GetMediaItemTake_Item(takes[1])) or false] = true }
  for _, item in ipairs(selection.items()) do
    local track, take = reaper.GetMediaItem_Track(item), clip.midi_take(item)
    if take and not seen[track] then takes[#takes + 1], seen[track] = take, true end
  end
  return takes
end

-- On the first selected track, at the time selection or else the edit cursor.
function selection.blank()
  return clip.blank(reaper.GetSelectedTrack(0, 0), bars.time_selection() or bars.qn(reaper.GetCursorPositionEx(0)))
end

-- The selected tracks that hold none of these clips.
function selection.other_tracks(clips)
  local tracks, seen = {}, {}
  for _, read in ipairs(clips) do
    seen[read.track or false] = true
  end
  for index = 0, reaper.CountSelectedTracks(0) - 1 do
    local track = reaper.GetSelectedTrack(0, index)
    tracks[#tracks + 1] = not seen[track] and track or nil
  end
  return tracks
end

-- What a track plays, in ticks from `from`.
function selection.heard(track, from, to)
  local notes = {}
  for index = 0, reaper.CountTrackMediaItems(track) - 1 do
    local item = reaper.GetTrackMediaItem(track, index)
    local take, start, finish = clip.midi_take(item), clip.edges(item)
    if take and start < to and finish > from and reaper.GetMediaItemInfo_Value(item, "B_MUTE") == 0 then
      local heard = clip.heard_notes(take, math.max(start, from), math.min(finish, to), from)
      table.move(heard, 1, #heard, #notes + 1, notes)
    end
  end
  return notes
end

return selection

-- Changes to items and tracks. REAPER offers some only as actions on the selected items.
local bars = require("bars")
local clip = require("clip")
local selection = require("selection")

local editing = {}

local DUPLICATE_TAKE, DELETE_TAKE, UNPOOL, MAKE_IN_PROJECT = 40639, 40129, 41613, 40684

function editing.select(items)
  reaper.SelectAllMediaItems(0, false)
  for _, item in ipairs(items) do
    if reaper.ValidatePtr2(0, item, "MediaItem*") then reaper.SetMediaItemSelected(item, true) end
  end
end

local function run_on(take, command)
  local selected = selection.items()
  editing.select({ reaper.GetMediaItemTake_Item(take) })
  reaper.SetActiveTake(take)
  reaper.Main_OnCommand(command, 0)
  editing.select(selected)
end

-- Runs `edit` as one undo step, and returns its result.
function editing.undoable(label, edit)
  reaper.Undo_BeginBlock2(0)
  reaper.PreventUIRefresh(1)
  local ok, result = pcall(edit)
  reaper.PreventUIRefresh(-1)
  reaper.Undo_EndBlock2(0, "Motifbridge: " .. label, -1)
  reaper.UpdateArrange()
  if not ok then error(result, 0) end
  return result
end

-- False if REAPER refused, as it does for a locked item.
function editing.delete_take(take)
  local item = reaper.GetMediaItemTake_Item(take)
  if reaper.CountTakes(item) == 1 then return reaper.DeleteTrackMediaItem(reaper.GetMediaItem_Track(item), item) end
  local count = reaper.CountTakes(item)
  run_on(take, DELETE_TAKE)
  return reaper.CountTakes(item) < count
end

local function is_in_a_file(take)
  return reaper.GetMediaSourceFileName(reaper.GetMediaItemTake_Source(take), "") ~= ""
end

-- A copy whose edits reach no other take and no file, or nil. A take from AddTakeToMediaItem would hold no MIDI.
local function duplicate(take)
  local item = reaper.GetMediaItemTake_Item(take)
  local count = reaper.CountTakes(item)
  run_on(take, DUPLICATE_TAKE)
  local copy = reaper.GetActiveTake(item)
  if reaper.CountTakes(item) ~= count + 1 or copy == take then return nil end
  if is_in_a_file(copy) then run_on(copy, MAKE_IN_PROJECT) end
  run_on(reaper.GetActiveTake(item), UNPOOL)
  copy = reaper.GetActiveTake(item)
  if not is_in_a_file(copy) and reaper.GetMediaSourceType(reaper.GetMediaItemTake_Source(copy), "") ~= "MIDIPOOL" then
    return copy
  end
  editing.delete_take(copy)
  reaper.SetActiveTake(take)
end

-- Up to `count` copies: fewer if REAPER refuses.
function editing.duplicates(take, count)
  local copies = {}
  for number = 1, count do
    copies[number] = duplicate(take)
    if not copies[number] then break end
  end
  return copies
end

-- A new item's empty takes, up to `count` of them.
function editing.new_takes(track, start, finish, count)
  local item = reaper.CreateNewMIDIItemInProj(track, start, finish, true)
  reaper.SetMediaItemInfo_Value(item, "B_LOOPSRC", 0)
  local first = reaper.GetActiveTake(item)
  return { first, table.unpack(editing.duplicates(first, count - 1)) }
end

-- MIDI_SetItemExtents would also switch the item's looping off, which the original take may need.
function editing.set_length(item, qn)
  local position = reaper.GetMediaItemInfo_Value(item, "D_POSITION")
  reaper.SetMediaItemInfo_Value(item, "D_LENGTH", bars.seconds(clip.edges(item) + qn) - position)
end

-- Below `above`, or last.
function editing.new_track(name, above)
  local index = above and bars.round(reaper.GetMediaTrackInfo_Value(above, "IP_TRACKNUMBER")) or reaper.CountTracks(0)
  reaper.InsertTrackAtIndex(index, true)
  local track = reaper.GetTrack(0, index)
  reaper.GetSetMediaTrackInfo_String(track, "P_NAME", name, true)
  return track
end

function editing.track_name(track)
  local _, name = reaper.GetSetMediaTrackInfo_String(track, "P_NAME", "", false)
  return name ~= "" and name or ("Track %d"):format(reaper.GetMediaTrackInfo_Value(track, "IP_TRACKNUMBER"))
end

return editing

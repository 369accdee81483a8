-- The selected clip as the panel shows it. Its notes are read again only when something has changed.
local bars = require("bars")
local changes = require("changes")
local clip = require("clip")
local results = require("results")
local selection = require("selection")

local shown = {}

local EVERYWHERE = { { start = -math.huge, finish = math.huge } }

local cached, cached_for

local function mark_new_notes(read, result)
  if not result or result.shown == 0 then return end
  local original = result.original and clip.read(result.original, read.start + result.takes[1].before)
  local _, added = changes.of({ spans = EVERYWHERE, parts = { [0] = read.notes } }, original and original.notes or {})
  for _, note in ipairs(added) do
    note.is_new = true
  end
end

-- Returns { take, clip, lines, result }, or nil if no MIDI item is selected.
function shown.read()
  local take = selection.take()
  if not take then return nil end
  local item = reaper.GetMediaItemTake_Item(take)
  local hash = select(2, reaper.MIDI_GetHash(take, true, ""))
  local state = table.concat({ clip.guid(take), hash, reaper.GetProjectStateChangeCount(0), clip.edges(item) }, " ")
  if state ~= cached_for or take ~= cached.take then
    local read, result = clip.read(take), results.around(take)
    mark_new_notes(read, result)
    cached = { take = take, clip = read, lines = bars.lines(read.origin, read.finish), result = result }
    cached_for = state
  end
  return cached
end

return shown

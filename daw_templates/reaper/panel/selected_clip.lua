-- The selected clip as the panel shows it. Its notes are read again only when something has changed.
local bars = require("bars")
local clip = require("clip")
local records = require("records")
local results = require("results")
local selection = require("selection")

local selected_clip = {}

local cached, cached_for

-- With the new parts that came with it, and with `is_new` on what its original lacks.
local function drawn_notes(read, record)
  local original, old, notes, drawn = record and clip.take_by_guid(record.original), {}, read.notes, {}
  for _, note in ipairs(original and clip.read(original, read.start + record.before).notes or {}) do
    old[note.start * 256 + note.pitch] = true
  end
  for _, partner in ipairs(records.partners(record)) do
    local more = partner.original == "" and clip.read(partner.take, nil, read.origin).notes or {}
    table.move(more, 1, #more, #notes + 1, notes)
  end
  for _, note in ipairs(notes) do
    note.is_new = record and not old[note.start * 256 + note.pitch]
    drawn[#drawn + 1] = note.velocity > 0 and note.stored.index and note or nil
  end
  return drawn
end

-- Returns { take, clip, lines, result }, or nil if no MIDI item is selected.
function selected_clip.read()
  local take = selection.take()
  if not take then return nil end
  local item = reaper.GetMediaItemTake_Item(take)
  local hash = select(2, reaper.MIDI_GetHash(take, true, ""))
  local state = table.concat({ clip.guid(take), hash, reaper.GetProjectStateChangeCount(0), clip.edges(item) }, " ")
  if state ~= cached_for or take ~= cached.take then
    local read = clip.read(take)
    local lines = bars.lines(read.origin, read.finish)
    if lines[3] and 2 * read.start > lines[1] + lines[2] - bars.SLACK then table.remove(lines, 1) end -- a pickup
    read.notes = drawn_notes(read, records.read(take))
    cached = { take = take, clip = read, lines = lines, result = results.around(take) }
    cached_for = state
  end
  return cached
end

return selected_clip

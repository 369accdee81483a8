-- What a generated take remembers, inside the project, so that results outlast the panel and follow undo.
--   request, number   the server's names for it
--   original          the GUID of the take that it was made from; none for a new part
--   partners          the GUIDs of the takes that go with it, in other items
--   before, length    the item's length in QN, under the original and under this take
--   cue               where listening starts, in QN from the item's start
--   checksum          of its events as written
--   summary           for the user
--   markers           of its sections, as in "0 intro;15360 verse", in ticks from the project's start
local bars = require("bars")
local clip = require("clip")

local records = {}

local KEY = "P_EXT:motifbridge"
local FIELDS = {
  "guid", "request", "number", "original", "partners", "before", "length", "cue", "checksum", "summary", "markers",
}
local NUMBERS = { number = true, before = true, length = true, cue = true }

function records.write(take, record)
  record.guid = clip.guid(take)
  local words = {}
  for index, name in ipairs(FIELDS) do
    words[index] = tostring(record[name] or ""):gsub("%c", " "):gsub("|", "¦") .. "|"
  end
  reaper.GetSetMediaItemTakeInfo_String(take, KEY, table.concat(words), true)
end

-- A take that the user copied carries a record that is not its own, and counts as theirs.
function records.read(take)
  local next_word = select(2, reaper.GetSetMediaItemTakeInfo_String(take, KEY, "", false)):gmatch("([^|]*)|")
  local record = { take = take, item = reaper.GetMediaItemTake_Item(take) }
  for _, name in ipairs(FIELDS) do
    local word = next_word()
    record[name] = NUMBERS[name] and tonumber(word or "") or word and word:gsub("¦", "|")
  end
  return record.guid == clip.guid(take) and record or nil
end

function records.partners(record)
  local found = {}
  for guid in (record and record.partners or ""):gmatch("%S+") do
    local take = clip.take_by_guid(guid)
    found[#found + 1] = take and records.read(take)
  end
  return found
end

function records.of_item(item)
  local found = {}
  for index = 0, reaper.CountTakes(item) - 1 do
    local take = reaper.GetTake(item, index)
    found[#found + 1] = take and records.read(take)
  end
  return found
end

-- Whether the item's length is one that a result gave it or found, rather than a later trim by the user.
function records.explain_length(item)
  local start, finish = clip.edges(item)
  for _, record in ipairs(records.of_item(item)) do
    for _, length in ipairs({ record.before, record.length }) do
      if math.abs(finish - start - length) < bars.SLACK then return true end
    end
  end
  return false
end

return records

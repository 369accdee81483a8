-- The takes of one request, in their item: showing one, keeping one, going back.
-- A result is { item, takes = records in order, original = a take or nil, shown = an index; 0 is the original }.
local clip = require("clip")
local editing = require("editing")
local records = require("records")
local source = require("source")

local results = {}

-- The newest result that this take belongs to, as one of its takes or as its original.
function results.around(take)
  local item, guid = reaper.GetMediaItemTake_Item(take), clip.guid(take)
  local all, request = records.of_item(item), nil
  for _, record in ipairs(all) do
    if record.original == guid or record.guid == guid and not request then request = record.request end
  end
  if not request then return nil end
  local result = { item = item, takes = {}, shown = 0 }
  for _, record in ipairs(all) do
    if record.request == request then table.insert(result.takes, record) end
  end
  table.sort(result.takes, function(a, b) return a.number < b.number end)
  for index, record in ipairs(result.takes) do
    if record.guid == guid then result.shown = index end
  end
  result.original = clip.take_by_guid(result.takes[1].original)
  return result
end

-- The second voice that belongs with `take` sounds, and the item's others do not.
local function show_voice(item, take)
  for _, record in ipairs(records.of_item(item)) do
    local voice = clip.take_by_guid(record.voice)
    if voice then reaper.SetMediaItemInfo_Value(reaper.GetMediaItemTake_Item(voice), "B_MUTE", 1) end
  end
  local voice = clip.take_by_guid((records.read(take) or {}).voice)
  if voice then
    reaper.SetActiveTake(voice)
    reaper.SetMediaItemInfo_Value(reaper.GetMediaItemTake_Item(voice), "B_MUTE", 0)
  end
end

function results.show(result, index)
  local record = result.takes[index]
  local take = record and record.take or result.original
  if not take then error("These takes have no original in this item.", 0) end
  if records.explain_length(result.item) then
    editing.set_length(result.item, record and record.length or result.takes[1].before)
  end
  reaper.SetActiveTake(take)
  show_voice(result.item, take)
  reaper.UpdateItemInProject(result.item)
  reaper.UpdateArrange()
end

function results.step(result, by)
  local first = result.original and 0 or 1
  results.show(result, first + (result.shown - first + by) % (#result.takes + 1 - first))
end

local function is_as_written(take)
  local record = records.read(take)
  return record and record.checksum == source.checksum(take)
end

-- Not a take that the user has edited, or that later takes came from. Its second voice goes too, if no other has it.
local function remove(item, record)
  local voice = clip.take_by_guid(record.voice)
  for _, other in ipairs(records.of_item(item)) do
    if other.original == record.guid then return false end
    if other.voice == record.voice and other.guid ~= record.guid then voice = nil end
  end
  if not is_as_written(record.take) or voice and not is_as_written(voice) then return false end
  local removed = editing.delete_take(record.take)
  if removed and voice then editing.delete_take(voice) end
  return removed
end

-- Removes the result's takes other than `index`, and returns how many had to stay. The original always stays.
function results.keep(result, index)
  return editing.undoable(index > 0 and "keep take" or "discard takes", function()
    local kept = index > 0 and result.takes[index].take or result.original
    if kept then results.show(result, index) end
    local stayed = 0
    for other, record in ipairs(result.takes) do
      if other ~= index and not remove(result.item, record) then stayed = stayed + 1 end
    end
    if kept then
      reaper.SetActiveTake(kept)
      show_voice(result.item, kept)
    end
    return stayed
  end)
end

return results

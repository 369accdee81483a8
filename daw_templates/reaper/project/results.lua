-- The takes of one request, in all their items: showing one, keeping one, going back.
-- A result is { item, takes = records in order, original = a take or nil, shown = an index; 0 is the original }.
local clip = require("clip")
local editing = require("editing")
local markers = require("markers")
local records = require("records")
local source = require("source")

local results = {}

-- The newest result that this take belongs to, as one of its takes or as its original.
function results.around(take, is_partner)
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
  -- A new part has no original, so the way back is through an item that has.
  for _, partner in ipairs(result.original and {} or records.partners(result.takes[result.shown])) do
    local original = partner.request == request and not is_partner and clip.take_by_guid(partner.original)
    local lead = original and results.around(reaper.GetActiveTake(partner.item) or original, true)
    if lead and lead.takes[1].request == request then return lead end
  end
  return result
end

-- The new parts that came with any of the item's takes.
function results.new_parts(item)
  local items = {}
  for _, record in ipairs(records.of_item(item)) do
    for _, partner in ipairs(records.partners(record)) do
      if partner.original == "" then items[partner.item] = true end
    end
  end
  return items
end

-- The record's own take, or else its original.
local function activate(record, is_own)
  local take = is_own and record.take or clip.take_by_guid(record.original)
  local length = is_own and record.length or record.before
  if not take then return end
  if records.explain_length(record.item) then editing.set_length(record.item, length) end
  reaper.SetActiveTake(take)
  reaper.UpdateItemInProject(record.item)
end

-- The take's partners change with it. Of the new parts, only its own sound.
function results.show(result, index)
  local record, first = result.takes[index], result.takes[1]
  if not record and not result.original then error("These takes have no original in this item.", 0) end
  activate(record or first, record)
  for _, partner in ipairs(records.partners(record or first)) do
    if partner.request == first.request then activate(partner, record) end
  end
  local sounding = {}
  for _, partner in ipairs(records.partners(record or records.read(result.original))) do
    sounding[partner.item] = true
  end
  for item in pairs(results.new_parts(result.item)) do
    reaper.SetMediaItemInfo_Value(item, "B_MUTE", sounding[item] and 0 or 1)
  end
  markers.show(first.markers, record)
  reaper.UpdateArrange()
end

function results.step(result, by)
  local first = result.original and 0 or 1
  results.show(result, first + (result.shown - first + by) % (#result.takes + 1 - first))
end

-- With its partners; but not if the user has edited any of them, or later takes came from one.
local function remove(record)
  local group = { record }
  for _, partner in ipairs(records.partners(record)) do
    group[#group + 1] = partner.request == record.request and partner or nil
  end
  for _, member in ipairs(group) do
    if member.checksum ~= source.checksum(member.take) then return false end
    for _, other in ipairs(records.of_item(member.item)) do
      if other.original == member.guid then return false end
    end
  end
  local removed = true
  for _, member in ipairs(group) do
    removed = removed and editing.delete_take(member.take)
  end
  return removed
end

-- Removes the result's takes other than `index`, and returns how many had to stay. The original always stays.
function results.keep(result, index)
  return editing.undoable(index > 0 and "keep take" or "discard takes", function()
    if index > 0 or result.original then results.show(result, index) end
    local active, stayed = { reaper.GetActiveTake(result.item) }, 0
    for _, partner in ipairs(records.partners(result.takes[math.max(index, 1)])) do
      active[#active + 1] = reaper.GetActiveTake(partner.item)
    end
    for other, record in ipairs(result.takes) do
      if other ~= index and not remove(record) then stayed = stayed + 1 end
    end
    for _, take in ipairs(active) do -- deleting a take makes its neighbour the active one
      if reaper.ValidatePtr2(0, take, "MediaItem_Take*") then reaper.SetActiveTake(take) end
    end
    return stayed
  end)
end

return results

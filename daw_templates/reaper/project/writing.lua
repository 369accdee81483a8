-- Writes a reply into the project as new takes, in one undo step. The take that was sent is never edited.
local bars = require("bars")
local clip = require("clip")
local editing = require("editing")
local filling = require("filling")
local markers = require("markers")
local records = require("records")
local request = require("request")
local results = require("results")
local source = require("source")

local writing = {}

-- The take that `sent` was read from, if it still says the same; nil for a blank clip.
local function unchanged_take(sent)
  if clip.project() ~= sent.project then error("Another project is in front now, so nothing was written.", 0) end
  if not sent.guid then
    if sent.track and not reaper.ValidatePtr2(0, sent.track, "MediaTrack*") then
      error("The track was deleted meanwhile, so nothing was written.", 0)
    end
    return nil
  end
  local take = clip.take_by_guid(sent.guid)
  if not take then error("An item was deleted meanwhile, so nothing was written.", 0) end
  local item = reaper.GetMediaItemTake_Item(take)
  local trimmed = math.abs(select(2, clip.edges(item)) - sent.finish) > bars.SLACK and not records.explain_length(item)
  if trimmed or clip.fingerprint(clip.read(take, sent.finish, sent.origin)) ~= sent.fingerprint then
    error("An item was edited meanwhile, so nothing was written. Generate again.", 0)
  end
  return take
end

local function qn(job, ticks)
  return job.origin + ticks / request.QUARTER
end

-- One for each item that gets takes: { number, name, sent, original }. If all the parts are new, the first item sent
-- gets takes too, unchanged, so that there is an original to go back to.
local function lanes_of(job, takes)
  local by_number, lanes = {}, {}
  for _, take in ipairs(takes) do
    for _, part in ipairs(take.parts) do
      by_number[part.track] = { number = part.track, name = part.name, sent = job.clips[part.track] }
    end
  end
  for _, lane in pairs(by_number) do
    lanes[#lanes + 1] = lane
  end
  table.sort(lanes, function(a, b) return a.number < b.number end)
  if job.clips[1].guid and not lanes[1].sent then table.insert(lanes, 1, { number = 1, sent = job.clips[1] }) end
  for _, lane in ipairs(lanes) do
    lane.original = lane.sent and lane.sent.original
  end
  return lanes
end

-- A track of that name is used again if it has room, or holds only an earlier try at this part.
local function track_for(lane, above, earlier)
  for index = 0, reaper.CountTracks(0) - 1 do
    local track = reaper.GetTrack(0, index)
    local has_room = editing.track_name(track) == lane.name
    for number = 0, has_room and reaper.CountTrackMediaItems(track) - 1 or -1 do
      local item = reaper.GetTrackMediaItem(track, number)
      local start, finish = clip.edges(item)
      has_room = has_room and (earlier[item] or finish <= lane.start + bars.SLACK or start >= lane.longest - bars.SLACK)
    end
    if has_room then return track end
  end
  return editing.new_track(lane.name, above)
end

-- A new item starts with what was written, or with its pickup.
local function measure(lane, job, takes)
  lane.start, lane.finishes = lane.original and lane.sent.start or math.huge, {}
  for index, take in ipairs(takes) do
    local part = take.by_track[lane.number]
    lane.finishes[index] = part and qn(job, part.finish) or lane.original and lane.sent.finish or qn(job, take.finish)
    if not lane.original then lane.start = math.min(lane.start, qn(job, take.start)) end
    for _, note in ipairs(part and not lane.original and part.added or {}) do
      lane.start = math.max(math.min(lane.start, qn(job, note.start)), 0)
    end
  end
  lane.longest = math.max(table.unpack(lane.finishes))
end

-- The REAPER takes to write into. They are in a new item where the original cannot be copied.
local function prepare(lane, count, above, earlier)
  lane.targets = lane.original and editing.duplicates(lane.original, count) or {}
  lane.is_new = #lane.targets == 0
  if lane.is_new then
    local track = not lane.sent and track_for(lane, above, earlier) or not lane.original and lane.sent.track
      or editing.new_track("Motifbridge", lane.sent.track)
    lane.targets = editing.new_takes(track, lane.start, lane.longest, count)
  end
  lane.item = reaper.GetMediaItemTake_Item(lane.targets[1])
  lane.track = reaper.GetMediaItem_Track(lane.item)
end

local function fill(lane, index, job, take)
  local target, original, sent, part = lane.targets[index], lane.original, lane.sent, take.by_track[lane.number]
  local place = { start = lane.start, finish = lane.finishes[index], origin = job.origin }
  local grows = original and place.finish > sent.finish + bars.SLACK
  if original and (lane.is_new or grows or part and not source.holds(target, place.start, place.finish)) then
    reaper.SetMediaItemTakeInfo_Value(target, "D_PITCH", reaper.GetMediaItemTakeInfo_Value(original, "D_PITCH"))
    source.lay_out(original, target, sent.start, sent.finish, place.finish)
  end
  place.channel = part and request.channel_for(part, sent and sent.channel, job.is_read)
  return part and filling.fill(target, part, place) or 0
end

-- A take's partners are its other parts, and the new parts that came with its original, unless it has redone them.
local function partners_of(lane, index, lanes)
  local guids, redone = {}, {}
  for _, other in ipairs(lanes) do
    guids[#guids + 1] = other ~= lane and clip.guid(other.targets[index]) or nil
    redone[other.track] = not other.sent
  end
  for _, partner in ipairs(records.partners(not lane.is_new and records.read(lane.original))) do
    local is_carried = partner.original == "" and not redone[reaper.GetMediaItem_Track(partner.item)]
    guids[#guids + 1] = is_carried and partner.guid or nil
  end
  return table.concat(guids, " ")
end

local function write(job, takes)
  local lanes, count, unplaced = lanes_of(job, takes), #takes, 0
  local earlier = lanes[1].original and results.new_parts(reaper.GetMediaItemTake_Item(lanes[1].original)) or {}
  for index, lane in ipairs(lanes) do
    measure(lane, job, takes)
    prepare(lane, count, index > 1 and lanes[index - 1].track or job.clips[1].track, earlier)
    count = math.min(count, #lane.targets)
  end
  for index = 1, count do
    local take = takes[index]
    for _, lane in ipairs(lanes) do
      local target = lane.targets[index]
      unplaced = unplaced + fill(lane, index, job, take)
      reaper.GetSetMediaItemTakeInfo_String(target, "P_NAME", ("%s (seed %d)"):format(take.label, take.seed), true)
      records.write(target, {
        request = job.id,
        number = take.number,
        original = not lane.is_new and lane.sent.guid,
        partners = partners_of(lane, index, lanes),
        before = (lane.is_new and lane.longest or lane.sent.finish) - lane.start,
        length = lane.finishes[index] - lane.start,
        cue = qn(job, take.cue.from) - lane.start,
        checksum = source.checksum(target),
        summary = take.about,
        markers = markers.text(take, job.origin),
      })
    end
  end
  results.show(results.around(lanes[1].targets[1]), 1)
  if lanes[1].is_new then editing.select({ lanes[1].item }) end
  return { count = count, lanes = lanes, unplaced = unplaced }
end

-- `job` is from asking.lua. Takes that would change nothing are left out.
-- Returns { count, lanes, unplaced }, or nil if that leaves none.
function writing.write(job, takes)
  local fresh, stored = {}, {}
  for _, sent in ipairs(job.clips) do
    sent.original = unchanged_take(sent)
  end
  for _, take in ipairs(takes) do
    local edits = 0
    for _, part in ipairs(take.parts) do
      edits = edits + #part.removed + #part.added
    end
    fresh[#fresh + 1] = edits > 0 and take or nil
  end
  if #fresh == 0 then return nil end
  return editing.undoable(job.name, function()
    for _, sent in ipairs(job.clips) do
      local take = sent.original
      if take then stored[take] = { source.checksum(take), select(2, reaper.MIDI_GetAllEvts(take, "")) } end
    end
    local report, was_pooled = write(job, fresh), false
    for take, was in pairs(stored) do
      if source.checksum(take) ~= was[1] then was_pooled = reaper.MIDI_SetAllEvts(take, was[2]) or true end
    end
    if not was_pooled then return report end
    error("REAPER pooled the new takes with the original, which is now restored. Glue the item and try again.", 0)
  end)
end

return writing

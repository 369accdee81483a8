-- Writes a reply into the project as new takes, in one undo step. The take that was sent is never edited.
local bars = require("bars")
local changes = require("changes")
local clip = require("clip")
local editing = require("editing")
local filling = require("filling")
local records = require("records")
local results = require("results")
local source = require("source")
local QUARTER = require("request").QUARTER

local writing = {}

function writing.summary(take)
  local words = { take.label, take.key }
  if next(take.parts) then words[#words + 1] = "seed " .. take.seed end
  for _, detail in ipairs(take.details) do
    local value = math.type(detail.value) == "float" and ("%.4g"):format(detail.value) or detail.value
    if value ~= "" then words[#words + 1] = detail.name .. ": " .. value end
  end
  return table.concat(words, " · ")
end

-- The take that `sent` was read from, if it still says the same; nil for a blank clip.
local function unchanged_take(sent, fingerprint)
  if clip.project() ~= sent.project then error("Another project is in front now, so nothing was written.", 0) end
  if not sent.guid then
    if sent.track and not reaper.ValidatePtr2(0, sent.track, "MediaTrack*") then
      error("The track was deleted meanwhile, so nothing was written.", 0)
    end
    return nil
  end
  local take = clip.take_by_guid(sent.guid)
  if not take then error("The item was deleted meanwhile, so nothing was written.", 0) end
  local item = reaper.GetMediaItemTake_Item(take)
  local trimmed = math.abs(select(2, clip.edges(item)) - sent.finish) > bars.SLACK and not records.explain_length(item)
  if trimmed or clip.fingerprint(clip.read(take, sent.finish)) ~= fingerprint then
    error("The item was edited meanwhile, so nothing was written. Generate again.", 0)
  end
  return take
end

local function differs(take, sent)
  local removed, added = changes.of(take, sent.notes)
  return #removed + #added > 0 or #(take.parts[1] or {}) > 0
end

-- Where the takes' ticks fall. A new item starts with what was written, at the bar chosen for it, or with its pickup.
local function place_of(sent, takes, channel)
  local place = { start = sent.start, origin = sent.origin, channel = channel }
  if sent.guid then return place end
  place.origin = sent.origin - takes[1].start / QUARTER
  for _, take in ipairs(takes) do
    for _, notes in pairs(take.parts) do
      for _, note in ipairs(notes) do
        place.start = math.max(math.min(place.start, place.origin + note.start / QUARTER), 0)
      end
    end
  end
  return place
end

local function voice_track(item)
  for _, record in ipairs(records.of_item(item)) do
    local voice = clip.take_by_guid(record.voice)
    if voice then return reaper.GetMediaItem_Track(reaper.GetMediaItemTake_Item(voice)) end
  end
  local track = reaper.GetMediaItem_Track(item)
  return editing.new_track(editing.track_name(track) .. ", voice 2", track)
end

-- The REAPER takes to write into, and whether they are in a new item: so it is when the original cannot be copied.
local function targets_for(original, sent, start, finish, count)
  local copies = original and editing.duplicates(original, count) or {}
  if #copies > 0 then return copies, false end
  local track = original and reaper.GetMediaItem_Track(reaper.GetMediaItemTake_Item(original))
  track = not original and sent.track or editing.new_track("Motifbridge", track)
  return editing.new_takes(track, start, finish, count), true
end

local function label(target, take, record)
  record.number, record.checksum, record.summary = take.number, source.checksum(target), writing.summary(take)
  records.write(target, record)
  reaper.GetSetMediaItemTakeInfo_String(target, "P_NAME", ("%s (seed %d)"):format(take.label, take.seed), true)
end

local function write(original, sent, takes, job)
  local place, longest, has_voice = place_of(sent, takes, job.channel), 0, false
  local function finish_of(take)
    return math.max(sent.finish, place.origin + take.finish / QUARTER)
  end
  for _, take in ipairs(takes) do
    longest, has_voice = math.max(longest, finish_of(take)), has_voice or #(take.parts[1] or {}) > 0
  end
  local targets, is_new = targets_for(original, sent, place.start, longest, #takes)
  local item = reaper.GetMediaItemTake_Item(targets[1])
  local voices = has_voice and editing.new_takes(voice_track(item), place.start, longest, #targets) or {}
  local inherited_voice = original and not is_new and (records.read(original) or {}).voice
  local report = { count = #targets, item = item, is_new = is_new, voice = voices[1], unplaced = 0 }

  for index, target in ipairs(targets) do
    local take, voice = takes[index], voices[index]
    place.finish = finish_of(take)
    local grows = place.finish > sent.finish + bars.SLACK
    if original and (is_new or grows or not source.holds(target, place.start, place.finish)) then
      reaper.SetMediaItemTakeInfo_Value(target, "D_PITCH", reaper.GetMediaItemTakeInfo_Value(original, "D_PITCH"))
      source.lay_out(original, target, sent.start, sent.finish, place.finish)
    end
    report.unplaced = report.unplaced + filling.fill(target, take, 0, place)
    if voice then
      report.unplaced = report.unplaced + filling.fill(voice, take, 1, place)
      label(voice, take, { request = job.id, before = longest - place.start, length = longest - place.start, cue = 0 })
    end
    label(target, take, {
      request = job.id,
      original = not is_new and sent.guid,
      voice = voice and clip.guid(voice) or inherited_voice,
      before = (is_new and longest or sent.finish) - place.start,
      length = place.finish - place.start,
      cue = math.max(bars.around(math.max(place.origin + take.start / QUARTER - 0.5, 0)) - place.start, 0),
    })
  end
  results.show(results.around(targets[1]), 1)
  if is_new then editing.select({ item }) end
  return report
end

-- `job` is { id, name, clip, fingerprint, channel }. Takes that would change nothing are left out.
-- Returns { count, item, is_new, voice, unplaced }, or nil if that leaves none.
function writing.write(job, takes)
  local original, fresh = unchanged_take(job.clip, job.fingerprint), {}
  for _, take in ipairs(takes) do
    if differs(take, job.clip) then fresh[#fresh + 1] = take end
  end
  if #fresh == 0 then return nil end
  return editing.undoable(job.name, function()
    local checksum, events = original and source.checksum(original), nil
    if original then events = select(2, reaper.MIDI_GetAllEvts(original, "")) end
    local report = write(original, job.clip, fresh, job)
    if original and source.checksum(original) ~= checksum then
      reaper.MIDI_SetAllEvts(original, events)
      error("REAPER pooled the new takes with the original, which is now restored. Glue the item and try again.", 0)
    end
    return report
  end)
end

return writing

-- The takes of the last request. The one in place is a new region, over the original, which is muted and unchanged.
local drafts = require("drafts")
local regions = require("regions")
local selection = require("selection")
local timeline = require("timeline")

local review = {}
review.__index = review

local AUDITION_MARGIN_BARS = 2

-- `memory` is shared by all our actions. Takes of the same original still give way to each other.
function review.open(memory, clip, request_id, takes)
  local last = review.current(memory)
  local made = last and clip.region_id and last.clip.region_id == clip.region_id and last.made or {}
  memory.review = { session = Session:path(), clip = clip, id = request_id, takes = takes, made = made }
  return setmetatable(memory.review, review)
end

function review.current(memory)
  return memory.review and memory.review.session == Session:path() and memory.review or nil
end

-- Ours that sound now. They are read from the track, so undo and redo are followed.
function review:sounding(track)
  local found = {}
  for _, region in ipairs(regions.on(track)) do
    if self.made[regions.id(region)] and not region:muted() then found[#found + 1] = region end
  end
  return found
end

-- The number of the take in place, or 0 for the original.
function review:shown()
  local region = self:sounding((self.clip:find()))[1]
  return region and self.made[regions.id(region)].number or 0
end

local function set_muted(region, muted)
  if region:muted() == muted then return end
  region:to_stateful():clear_changes()
  region:set_muted(muted)
  Session:add_stateful_diff_command(region:to_statefuldestructible())
end

local function one_undo_step(name, change)
  Session:begin_reversible_command("Motifbridge: " .. name)
  local ok, problem = pcall(change)
  if not Session:abort_empty_reversible_command() then Session:commit_reversible_command(nil) end
  if not ok then error(problem, 0) end
end

-- Puts a take in place, or with 0 the original.
function review:show(number)
  local track, original = self.clip:find()
  if Session:actively_recording() then error("Stop recording first; nothing was changed.", 0) end
  if number > 0 and original and regions.fingerprint(original) ~= self.clip.fingerprint then
    error("The region has been edited or moved since it was sent, so nothing was changed. Ask again.", 0)
  end
  local made = number > 0 and drafts.of(self.takes[number], self.clip, track, original) or {}
  local playlist, in_place = track:playlist(), nil
  one_undo_step(number > 0 and "take " .. number or "original", function()
    playlist:to_stateful():clear_changes()
    for _, region in ipairs(self:sounding(track)) do
      -- A take that has been edited is the user's work now.
      local untouched = regions.fingerprint(region) == self.made[regions.id(region)].fingerprint
      if untouched then playlist:remove_region(region) else set_muted(region, true) end
    end
    for _, draft in ipairs(made) do
      local region = drafts.add(draft, track)
      self.made[regions.id(region)] = { number = number, fingerprint = regions.fingerprint(region) }
      in_place = in_place or region
    end
    Session:add_stateful_diff_command(playlist:to_statefuldestructible())
    if original then set_muted(original, number > 0) end
  end)
  if in_place or original then selection.follow(in_place or original) end
end

-- What the take wrote, with a little of the clip on each side, on the timeline.
function review:audition_extent()
  local clip, take = self.clip, self.takes[math.max(self:shown(), 1)]
  local from, to = clip:song_ticks(take.start), clip:song_ticks(take.finish)
  local before = timeline.bar_start(math.max(timeline.bar_at(from + 1) - AUDITION_MARGIN_BARS, 1))
  local after = timeline.bar_start(timeline.bar_at(to + 1) + AUDITION_MARGIN_BARS)
  return math.max(before, math.min(clip.from, from)), math.min(after, math.max(clip.to, to))
end

-- For a take that was kept, even on another day: its original is the nearest muted region under it.
function review.uncover(track, take)
  local original
  for _, region in ipairs(regions.on(track)) do
    local under = region:muted() and region:layer() < take:layer() and regions.extent(region) == regions.extent(take)
    if under and (not original or region:layer() > original:layer()) then original = region end
  end
  if not original then error("No muted original lies under the selected region.", 0) end
  one_undo_step("original", function()
    for _, region in ipairs(regions.on(track)) do
      local name = region:name()
      if name == take:name() .. " voice 2" or name == take:name() .. " lead-in" then
        local from, to = regions.extent(region)
        local take_from, take_to = regions.extent(take)
        if from <= take_to and to >= take_from then set_muted(region, true) end
      end
    end
    set_muted(take, true)
    set_muted(original, false)
  end)
end

return review

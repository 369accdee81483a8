-- The music that a request is about, in the server's time. A clip holds only plain values, so it outlives its action.
local regions = require("regions")
local request = require("request")
local timeline = require("timeline")

local clip = {}
clip.__index = clip

local SCALE = timeline.QUARTER // request.QUARTER
local DRUM_CHANNEL = 9
local METER_BARS_AHEAD = 256 -- as far as an operation can write
local CONTEXT_BARS_AHEAD = 16 -- unless `bars` says

local function commonest_channel(notes)
  local counts, best = {}, nil
  for _, note in ipairs(notes) do
    counts[note.channel] = (counts[note.channel] or 0) + 1
    if not best or counts[note.channel] > counts[best] then best = note.channel end
  end
  return best
end

-- A range is the gap of an operation that has one, and otherwise the part of the region to work on.
local function window(target, range, has_gap)
  if not range then return regions.extent(target.region) end
  if not (has_gap and target.region) then return range.from, range.to end
  local from, to = regions.extent(target.region)
  return math.min(from, range.from), math.max(to, range.to)
end

-- Music that starts in the second half of a bar, and goes on past it, starts with a pickup.
local function first_bar(from, to)
  local bar = timeline.nearest_bar(from)
  return to > timeline.bar_start(bar) + timeline.SLACK and bar or timeline.bar_at(from)
end

function clip.read(target, range, has_gap)
  local self, region = setmetatable({}, clip), target.region
  self.from, self.to = window(target, range, has_gap)
  self.first_bar = first_bar(self.from, self.to)
  self.last_bar = math.max(timeline.bar_at(self.to - timeline.SLACK - 1), self.first_bar)
  self.origin = timeline.bar_start(self.first_bar)
  self.track_id, self.name = regions.id(target.track), (region or target.track):name()
  self.region_id, self.fingerprint = region and regions.id(region), region and regions.fingerprint(region)
  self.notes = self:converted(region and regions.notes(region) or {})
  self.channel = commonest_channel(self.notes)
  -- Where a range cuts the region, a note played just before a bar line goes with the bar after it.
  local cut_short = region and select(2, regions.extent(region)) > self.to
  self.sent = self:within(self.notes, self.to - (cut_short and timeline.SLACK or 0))
  self.gap = range and ("%d-%d"):format(range.first - self.first_bar + 1, range.last - self.first_bar + 1)
  return self
end

function clip:song_ticks(ticks)
  return self.origin + ticks * SCALE
end

-- Adds the server's `start` and `duration` to each of Ardour's notes.
function clip:converted(notes)
  for _, note in ipairs(notes) do
    note.start, note.duration = (note.at - self.origin + 1) // SCALE, math.max((note.length + 1) // SCALE, 1)
  end
  return notes
end

-- The reverse, for the notes of a take.
function clip:placed(notes)
  local placed = {}
  for index, note in ipairs(notes) do
    placed[index] = {
      pitch = note.pitch,
      velocity = note.velocity,
      channel = self.channel or 0,
      at = math.max(self:song_ticks(note.start), 0),
      length = note.duration * SCALE,
    }
  end
  return placed
end

function clip:within(notes, to)
  local inside = {}
  for _, note in ipairs(notes) do
    if self.from - timeline.SLACK <= note.at and note.at < to then inside[#inside + 1] = note end
  end
  return inside
end

-- One part for each other track. Drums are left out, as their notes are not harmony.
function clip:context(tracks, to)
  local parts, seen = {}, { [self.track_id] = true }
  for _, track in ipairs(tracks) do
    local part = {}
    for _, region in ipairs(seen[regions.id(track)] and {} or regions.on(track)) do
      for _, note in ipairs(region:muted() and {} or self:within(regions.notes(region), to)) do
        if note.channel ~= DRUM_CHANNEL then part[#part + 1] = note end
      end
    end
    seen[regions.id(track)] = true
    if #part > 0 then parts[#parts + 1] = self:converted(part) end
  end
  return parts
end

-- What the selection says of the controls, for the dialog to start from.
function clip:suggestions(operation)
  local bars = self.last_bar - self.first_bar + 1
  local from_nothing = operation.clip == "context" or (operation.clip == "optional" and #self.sent == 0)
  return { gap = self.gap, drums = self.channel == DRUM_CHANNEL, bars = from_nothing and self.gap and bars or nil }
end

-- Adds what Ardour knows to `values`, and returns the parts to send.
function clip:complete(operation, values, tracks)
  local reads_clip = operation.clip == "needed" or (operation.clip == "optional" and #self.sent > 0)
  values.meter = timeline.meter(self.first_bar, self.last_bar + METER_BARS_AHEAD)
  values.tempo = timeline.tempo(self.origin)
  local finish = math.min(self.to, timeline.bar_start(self.last_bar + 1))
  values.length = reads_clip and (finish - self.origin) // SCALE or nil
  self.channel = self.channel or (values.drums and DRUM_CHANNEL or 0)
  local ahead = math.tointeger(tonumber(values.bars) or CONTEXT_BARS_AHEAD) or CONTEXT_BARS_AHEAD
  local context_end = timeline.bar_start(self.last_bar + 1 + math.min(math.max(ahead, 0), METER_BARS_AHEAD))
  return { reads_clip and self.sent or {}, table.unpack(self:context(tracks, values.gap and self.to or context_end)) }
end

-- The track, and the region if there was one. Raises the reason if either has gone.
function clip:find()
  local track = regions.find_track(self.track_id) or error("The track has been deleted, so nothing was changed.", 0)
  local region = self.region_id and regions.find(track, self.region_id)
  if self.region_id and not region then error("The region is no longer on its track, so nothing was changed.", 0) end
  return track, region
end

return clip

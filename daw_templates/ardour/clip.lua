-- The tracks that a request is about, in the server's time. A clip holds only plain values, so it outlives its action.
local regions = require("regions")
local request = require("request")
local timeline = require("timeline")

local clip = {}
clip.__index = clip

local SCALE = timeline.QUARTER // request.QUARTER
local BARS_AHEAD = 256 -- as far as an operation can write

-- `targets` are worked on, and the other `tracks` only listened to. `values` gains what Ardour knows.
function clip.read(operation, targets, tracks, range, values)
  local self = setmetatable({ operation = operation, tracks = {} }, clip)
  local from, to, seen = range and range.from or math.huge, range and range.to or 0, {}
  for _, target in ipairs(targets) do
    local start, finish = from, to
    if target.region then start, finish = regions.extent(target.region) end
    from, to = math.min(from, start), math.max(to, finish)
  end
  local first_bar, last_bar = timeline.bar_at(from), timeline.bar_at(to) + BARS_AHEAD
  self.origin = timeline.bar_start(first_bar)
  local function add(track, sent, notes)
    sent.track_id, sent.name, sent.channel = regions.id(track), track:name(), request.usual_channel(notes)
    for _, note in ipairs(notes) do
      note.start, note.duration = self:ticks(note.at), math.max((note.length + 1) // SCALE, 1)
    end
    sent.notes, seen[sent.track_id], self.tracks[#self.tracks + 1] = notes, true, sent
  end
  for _, target in ipairs(targets) do
    local region, sent = target.region, { chosen = true }
    if region then
      local start, finish = regions.extent(region)
      sent.region_id, sent.fingerprint = regions.id(region), regions.fingerprint(region)
      sent.start, sent.finish = self:ticks(start), self:ticks(finish)
    end
    add(target.track, sent, region and regions.notes(region) or {})
  end
  for _, track in ipairs(tracks) do
    local notes = not seen[regions.id(track)] and regions.heard(track, self.origin, timeline.bar_start(last_bar))
    if notes then add(track, {}, notes) end
  end
  values.meter, values.tempo = timeline.meter(first_bar, last_bar), timeline.tempo(from)
  values.selection = range and ("range %d %d"):format(self:ticks(range.from), self:ticks(range.to))
  return self
end

function clip:ticks(song_ticks)
  return (song_ticks - self.origin + 1) // SCALE
end

function clip:song_ticks(ticks)
  return self.origin + ticks * SCALE
end

-- A part's added notes, as Ardour has them.
function clip:placed(part)
  local sent, placed = self.tracks[part.track] or {}, {}
  local channel = request.channel_for(part, sent.channel, self.operation.clip ~= "context")
  for index, note in ipairs(part.added) do
    placed[index] = {
      pitch = note.pitch,
      velocity = note.velocity,
      channel = note.was and note.was.channel or channel,
      at = math.max(self:song_ticks(note.start), 0),
      length = note.duration * SCALE,
    }
  end
  return placed
end

-- The track of one that was sent, and the region if there was one. Raises the reason if either has gone.
function clip.find(sent)
  local track = regions.find_track(sent.track_id) or error("A track has been deleted, so nothing was changed.", 0)
  local region = sent.region_id and regions.find(track, sent.region_id)
  if sent.region_id and not region then error("A region is no longer on its track, so nothing was changed.", 0) end
  return track, region
end

return clip

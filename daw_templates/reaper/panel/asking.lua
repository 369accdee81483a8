-- Turns the selection and the controls into a request. Which controls there are comes from the server's description.
local bars = require("bars")
local clip = require("clip")
local editing = require("editing")
local find = require("description").find
local request = require("request")
local selection = require("selection")
local settings = require("settings")

local asking = {}

local BARS_AHEAD = 256 -- whose meter is sent, since a result may run past the clip
local CONTEXT_BARS_AHEAD = 64

-- Parameters that the template fills in, or has a better control for.
local NO_FIELD = {
  length = 1, meter = 1, tempo = 1, lock = 1, parts = 1, play = 1, slot = 1, request = 1, take = 1, on = 1,
}

-- The parameters of an operation or control, each as { name, owner, parameter }. `owner` is where its value is kept.
function asking.controls(description, name)
  local controls, common = {}, description.parameters.common
  for _, parameter in ipairs(description.parameters[name]) do
    local is_shared = parameter.name == "capture" or find(common, parameter.name)
    table.insert(controls, { name = parameter.name, owner = is_shared and "common" or name, parameter = parameter })
  end
  for _, parameter in ipairs(find(description.operations, name) and common or {}) do
    table.insert(controls, { name = parameter.name, owner = "common", parameter = parameter })
  end
  return controls
end

function asking.has_field(control)
  return not NO_FIELD[control.name]
end

-- The time selection, in ticks from `origin`.
function asking.selection(origin)
  local start, finish = bars.time_selection()
  return start and ("time %d %d"):format(bars.ticks(start - origin), bars.ticks(finish - origin))
end

function asking.key(take)
  return take and settings.is_on("panel", "key snap") and clip.key(take) or nil
end

local function selected_notes(read)
  local indices = {}
  for index, note in ipairs(read.notes) do
    if note.stored.selected then indices[#indices + 1] = index - 1 end
  end
  return table.concat(indices, " ")
end

-- `known` holds what REAPER can tell. What the user has typed wins over it.
function asking.values(description, name, known)
  local values = { selection = known.selection, capture = known.capture }
  for _, control in ipairs(asking.controls(description, name)) do
    local typed = asking.has_field(control) and settings.get(control.owner, control.name) or ""
    values[control.name] = typed ~= "" and typed or known[control.name]
  end
  return values
end

-- A job is { name, origin, clips, tracks, facts, is_read }: the clips to write to, and what to send of the project.
local function job_of(name, clips, origin)
  local job = { name = name, origin = origin, clips = clips, tracks = {}, facts = {} }
  for index, read in ipairs(clips) do
    read.fingerprint = clip.fingerprint(read)
    job.tracks[index] = {
      name = read.track and editing.track_name(read.track) or "",
      chosen = true,
      start = bars.ticks(read.start - origin),
      finish = bars.ticks(read.finish - origin),
      notes = read.notes,
      channel = read.channel,
    }
  end
  return job
end

-- Its takes go to a new item.
function asking.blank_job(name)
  local blank = selection.blank()
  return job_of(name, { blank }, blank.origin)
end

-- `use` is how the operation reads its clip: "needed", "optional" or "context".
function asking.job(name, use)
  local job, takes, capture = asking.blank_job(name), selection.takes(), settings.get("common", "capture")
  if use ~= "context" and capture ~= "" then
    job.facts.capture = capture
    return job
  end
  if not takes[1] and use == "needed" then error("Select a MIDI item first, or open one in the MIDI editor.", 0) end
  local clips, origin, finish = {}, takes[1] and math.huge or job.origin, job.origin
  for _, take in ipairs(takes) do
    origin = math.min(origin, (bars.around((clip.edges(reaper.GetMediaItemTake_Item(take))))))
  end
  for index, take in ipairs(takes) do
    clips[index] = clip.read(take, nil, origin)
    finish = math.max(index > 1 and finish or origin, clips[index].finish)
  end
  job = takes[1] and job_of(name, clips, origin) or job
  job.is_read, job.facts = use ~= "context", {
    meter = bars.meter(bars.lines(origin, finish, BARS_AHEAD)),
    tempo = bars.tempo(job.clips[1].start),
    key = asking.key(takes[1]),
    selection = asking.selection(origin),
    lock = settings.is_on("panel", "lock") and selected_notes(job.clips[1]) or nil,
  }
  local lines = bars.lines(origin, finish, CONTEXT_BARS_AHEAD)
  for _, track in ipairs(settings.is_on("panel", "context") and selection.other_tracks(job.clips) or {}) do
    local notes = selection.heard(track, origin, lines[#lines])
    local sent = { name = editing.track_name(track), notes = notes, channel = request.usual_channel(notes) }
    job.tracks[#job.tracks + 1] = notes[1] and sent or nil
  end
  return job
end

return asking

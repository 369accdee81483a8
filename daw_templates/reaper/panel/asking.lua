-- Turns the selection and the controls into a request. Which controls there are comes from the server's description.
local bars = require("bars")
local clip = require("clip")
local selection = require("selection")
local settings = require("settings")

local asking = {}

local BARS_AHEAD = 256 -- whose meter is sent, since a result may run past the clip
local CONTEXT_BARS_AHEAD = 64

-- Parameters that the template fills in, or has a better control for.
local NO_FIELD = {
  length = 1, meter = 1, tempo = 1, lock = 1, parts = 1, play = 1, slot = 1, request = 1, take = 1, on = 1,
}

function asking.find(list, name)
  for _, entry in ipairs(list) do
    if entry.name == name then return entry end
  end
end

-- The parameters of an operation or control, each as { name, owner, parameter }. `owner` is where its value is kept.
function asking.controls(description, name)
  local controls, common = {}, description.parameters.common
  for _, parameter in ipairs(description.parameters[name]) do
    local is_shared = parameter.name == "capture" or asking.find(common, parameter.name)
    table.insert(controls, { name = parameter.name, owner = is_shared and "common" or name, parameter = parameter })
  end
  for _, parameter in ipairs(asking.find(description.operations, name) and common or {}) do
    table.insert(controls, { name = parameter.name, owner = "common", parameter = parameter })
  end
  return controls
end

function asking.has_field(control)
  return not NO_FIELD[control.name]
end

-- The bars under the time selection, as the server counts them.
function asking.gap(read)
  local first, last = bars.selected(bars.lines(read.origin, read.finish))
  return first and (first == last and tostring(first) or first .. "-" .. last)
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
  local values = {}
  for _, control in ipairs(asking.controls(description, name)) do
    local typed = asking.has_field(control) and settings.get(control.owner, control.name) or ""
    values[control.name] = typed ~= "" and typed or known[control.name]
  end
  return values
end

local function facts_of(read, reads_notes)
  return {
    meter = bars.meter(bars.lines(read.origin, read.finish, BARS_AHEAD)),
    tempo = bars.tempo(read.origin),
    key = asking.key(clip.take_by_guid(read.guid)),
    length = reads_notes and bars.ticks(read.finish - read.origin) or nil,
    drums = reads_notes and read.drums or nil,
    gap = reads_notes and asking.gap(read) or nil,
    lock = reads_notes and settings.is_on("panel", "lock") and selected_notes(read) or nil,
  }
end

-- A job for writing.lua whose takes go to a new item.
function asking.blank_job(name)
  return { name = name, clip = selection.blank(), channel = 0 }
end

-- `use` is how the operation reads its clip: "needed", "optional" or "context".
-- Returns a job for writing.lua, with the `facts` and `parts` of its request.
function asking.job(name, use)
  local job, take = asking.blank_job(name), selection.take()
  if use ~= "context" and settings.get("common", "capture") ~= "" then
    job.facts = { capture = settings.get("common", "capture") }
    return job
  end
  if not take and use == "needed" then error("Select a MIDI item first, or open one in the MIDI editor.", 0) end
  job.clip = take and clip.read(take) or job.clip
  local read, reads_notes = job.clip, take ~= nil and use ~= "context"
  job.fingerprint, job.facts = clip.fingerprint(read), facts_of(read, reads_notes)
  job.channel = take and (reads_notes or not read.drums) and read.channel or 0
  job.parts = { reads_notes and read.notes or {} }
  if settings.is_on("panel", "context") then
    local lines = bars.lines(read.origin, read.finish, CONTEXT_BARS_AHEAD)
    job.parts = { job.parts[1], table.unpack(selection.context(read, lines[#lines])) }
  end
  return job
end

return asking

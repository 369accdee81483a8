-- Generating takes, and choosing among them.
local asking = require("asking")
local clip = require("clip")
local editing = require("editing")
local find = require("description").find
local results = require("results")
local selection = require("selection")
local settings = require("settings")
local transport = require("transport")
local writing = require("writing")

local chooser = {}
chooser.__index = chooser

local function counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

function chooser.new(app)
  return setmetatable({ app = app, pending = {} }, chooser)
end

function chooser:operation()
  local operations = self.app.connection.description.operations
  return find(operations, settings.get("panel", "operation")) or operations[1]
end

function chooser:generate(name)
  local description = self.app:description()
  if name then
    if not find(description.operations, name) then error(("This server has no %s."):format(name), 0) end
    settings.set("panel", "operation", name)
  end
  local operation = self:operation()
  local job = asking.job(operation.name, operation.clip)
  local values = asking.values(description, job.name, job.facts)
  job.id = self.app:ask(job.name, values, job.tracks, function(outcome)
    if self.pending[job.id] then self:deliver(job, outcome.takes) end
  end, function() self.pending[job.id] = nil end)
  self.pending[job.id] = job
  self.app:say("Working on it...")
end

function chooser:cancel()
  for id in pairs(self.pending) do
    self.pending[id] = nil
    self.app.connection:request("cancel", { request = id })
  end
  self.app:say("Cancelled.")
end

-- Writes the takes, and tells the user where they went.
function chooser:deliver(job, takes)
  if #takes[1].parts == 0 then
    self.analysis = { guid = job.clips[1].guid, text = takes[1].about }
    return self.app:say(takes[1].label)
  end
  local report, own, new = writing.write(job, takes), {}, {}
  if not report then return self.app:warn("Nothing was added: the notes came back unchanged. " .. takes[1].about) end
  for _, lane in ipairs(report.lanes) do
    local track = '"' .. editing.track_name(lane.track) .. '"'
    local is_locked = lane.is_new and lane.original and " (the item sent is locked, or could not take more)" or ""
    local item = (lane.is_new and "a new item on " or "the item on ") .. track .. is_locked
    table.insert(lane.sent and own or new, lane.sent and item or track)
  end
  local where = own[1] and " to " .. table.concat(own, ", ") or ""
  local lines = { ("%s added%s."):format(counted(report.count, "take"), where) }
  lines[2] = new[1] and ("New parts are on %s. Give each track an instrument."):format(table.concat(new, ", "))
  if report.count < #takes then
    lines[#lines + 1] = ("%d more changed nothing, or could not be added."):format(#takes - report.count)
  end
  if report.unplaced > 0 then
    lines[#lines + 1] = ("%s had no room in the item."):format(counted(report.unplaced, "new note"))
  end
  self.analysis = nil
  if takes[1].note == "" then return self.app:say(table.concat(lines, " ")) end
  self.app:warn(("%s Note: %s"):format(table.concat(lines, " "), takes[1].note))
end

function chooser:result()
  local take = selection.take()
  return take and results.around(take) or error("Select an item that has Motifbridge takes.", 0)
end

function chooser:show(index)
  results.show(self:result(), index)
end

function chooser:step(by)
  results.step(self:result(), by)
end

-- Through the track's own instrument, from a bar before what changed. A second call stops.
function chooser:listen()
  if transport.is_playing() then return reaper.OnStopButton() end
  local result = self:result()
  transport.play_from(clip.edges(result.item) + result.takes[math.max(result.shown, 1)].cue)
end

function chooser:play_on_port()
  local result = self:result()
  local record = result.takes[result.shown] or error("Choose a take first.", 0)
  self.app:ask("play", { request = record.request, take = record.number, context = true }, nil, function()
    self.app.live:say_where("The take plays")
  end)
end

local function stayed(count)
  return count > 0 and (" %s stayed: edited, built on or locked."):format(counted(count, "other take")) or ""
end

function chooser:keep()
  local result = self:result()
  if result.shown == 0 then error("Choose a take to keep, or click Discard to keep only the original.", 0) end
  local note = result.original and " The original is still in the item." or ""
  self.app:say("Kept." .. note .. stayed(results.keep(result, result.shown)))
end

function chooser:discard()
  self.app:say("Discarded." .. stayed(results.keep(self:result(), 0)))
end

return chooser

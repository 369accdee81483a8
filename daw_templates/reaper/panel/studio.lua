-- Generating takes, and choosing among them.
local asking = require("asking")
local clip = require("clip")
local editing = require("editing")
local results = require("results")
local selection = require("selection")
local settings = require("settings")
local transport = require("transport")
local writing = require("writing")

local studio = {}
studio.__index = studio

local function counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

local function track_of(item)
  return '"' .. editing.track_name(reaper.GetMediaItem_Track(item)) .. '"'
end

function studio.new(app)
  return setmetatable({ app = app, pending = {} }, studio)
end

function studio:operation()
  local operations = self.app.connection.description.operations
  return asking.find(operations, settings.get("panel", "operation")) or operations[1]
end

function studio:generate(name)
  local description = self.app:description()
  if name then
    if not asking.find(description.operations, name) then error(("This server has no %s."):format(name), 0) end
    settings.set("panel", "operation", name)
  end
  local operation = self:operation()
  local job = asking.job(operation.name, operation.clip)
  local values = asking.values(description, job.name, job.facts)
  values.capture = job.facts.capture
  if not values.gap and #job.clip.notes > 0 and asking.find(description.parameters[job.name], "gap") then
    error("Choose the bars to rewrite: drag across them here, or make a time selection over the item.", 0)
  end
  job.id = self.app:ask(job.name, values, job.parts, function(outcome)
    if self.pending[job.id] then self:deliver(job, outcome.takes) end
  end, function() self.pending[job.id] = nil end)
  self.pending[job.id] = job
  self.app:say(("Working on %s..."):format(job.name))
end

function studio:cancel()
  for id in pairs(self.pending) do
    self.pending[id] = nil
    self.app.connection:request("cancel", { request = id })
  end
  self.app:say("Cancelled.")
end

-- Writes the takes, and tells the user where they went.
function studio:deliver(job, takes)
  if not next(takes[1].parts) then
    self.analysis = { guid = job.clip.guid, text = writing.summary(takes[1]) }
    return self.app:say(("%s: %s"):format(job.name, takes[1].label))
  end
  local report = writing.write(job, takes)
  if not report then
    return self.app:warn(("Nothing was added: the notes came back unchanged (%s)."):format(writing.summary(takes[1])))
  end
  local where = report.is_new and "a new item" or "the item"
  local lines = { ("%s added to %s on %s."):format(counted(report.count, "take"), where, track_of(report.item)) }
  if report.is_new and job.clip.guid then lines[#lines + 1] = "The item sent is locked, or could not take more." end
  if report.voice then
    local track = track_of(reaper.GetMediaItemTake_Item(report.voice))
    lines[#lines + 1] = ("The second voice is on %s, which needs its own instrument."):format(track)
  end
  if report.count < #takes then
    lines[#lines + 1] = ("%d more changed nothing, or could not be added."):format(#takes - report.count)
  end
  if report.unplaced > 0 then
    lines[#lines + 1] = ("%s had no room in the item."):format(counted(report.unplaced, "new note"))
  end
  self.analysis = nil
  local caveat = asking.find(takes[1].details, "note")
  if not caveat then return self.app:say(table.concat(lines, " ")) end
  self.app:warn(("%s Note: %s"):format(table.concat(lines, " "), caveat.value))
end

function studio:result()
  local take = selection.take()
  return take and results.around(take) or error("Select an item that has Motifbridge takes.", 0)
end

function studio:show(index)
  results.show(self:result(), index)
end

function studio:step(by)
  results.step(self:result(), by)
end

-- Through the track's own instrument, from a bar before what changed. A second call stops.
function studio:listen()
  if transport.is_playing() then return reaper.OnStopButton() end
  local result = self:result()
  transport.play_from(clip.edges(result.item) + result.takes[math.max(result.shown, 1)].cue)
end

function studio:play_on_port()
  local result = self:result()
  local record = result.takes[result.shown] or error("Choose a take first.", 0)
  self.app:ask("play", { request = record.request, take = record.number, context = true }, nil, function()
    self.app.live:say_where("The take plays")
  end)
end

local function stayed(count)
  return count > 0 and (" %s stayed: edited, built on or locked."):format(counted(count, "other take")) or ""
end

function studio:keep()
  local result = self:result()
  if result.shown == 0 then error("Choose a take to keep, or click Discard to keep only the original.", 0) end
  local note = result.original and " The original is still in the item." or ""
  self.app:say("Kept." .. note .. stayed(results.keep(result, result.shown)))
end

function studio:discard()
  self.app:say("Discarded." .. stayed(results.keep(self:result(), 0)))
end

return studio

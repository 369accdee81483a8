-- The live controls: an evolving loop, and call and response. Both sound through the server's MIDI port.
local asking = require("asking")
local clip = require("clip")
local editing = require("editing")
local find = require("description").find
local routing = require("routing")
local selection = require("selection")
local settings = require("settings")

local live = {}
live.__index = live

local LOOP_SLOT, ANSWER_SLOT = 1, 2
local CLEARED = { hold = "0", gap = "auto", type = "off" }
local GAP_SECONDS = 0.5 -- between looks at the time selection

function live.new(app)
  return setmetatable({ app = app, gap_due = 0, muted = {} }, live)
end

function live:ports()
  local status = self.app.connection.status
  if not status then error("The server is not ready yet.", 0) end
  return status.ports ~= "" and status.ports or error(status.midi, 0)
end

function live:say_where(subject)
  local track = routing.listener(self:ports())
  if track then return self.app:say(('%s through "%s".'):format(subject, editing.track_name(track))) end
  local port = self:ports():match("^[^,]*")
  self.app:warn(("%s on the MIDI port %s, but no track listens to it. Click Wire track."):format(subject, port))
end

function live:wire()
  local take = selection.take()
  local chosen = take and reaper.GetMediaItem_Track(reaper.GetMediaItemTake_Item(take)) or reaper.GetSelectedTrack(0, 0)
  local track, found = routing.wire(chosen, self:ports())
  local name = editing.track_name(track)
  if found then return self.app:say(('"%s" now listens to the server.'):format(name)) end
  self.app:warn(('"%s" listens to all MIDI inputs. Enable the server\'s port in Preferences.'):format(name)
    .. (reaper.GetOS() == "Other" and " REAPER lists it under JACK or PipeWire, but not under ALSA." or ""))
end

-- The items are silent while the server plays in their place.
function live:set_loop(job)
  for item, project in pairs(self.muted) do
    if reaper.ValidatePtr2(0, project, "ReaProject*") and reaper.ValidatePtr2(project, item, "MediaItem*") then
      reaper.SetMediaItemInfo_Value(item, "B_MUTE", 0)
    end
  end
  self.loop, self.muted = job, {}
  for _, read in ipairs(job and job.clips or {}) do
    local take = clip.take_by_guid(read.guid)
    local item = take and reaper.GetMediaItemTake_Item(take)
    if item and reaper.GetMediaItemInfo_Value(item, "B_MUTE") == 0 then
      reaper.SetMediaItemInfo_Value(item, "B_MUTE", 1)
      self.muted[item] = clip.project()
    end
  end
  reaper.UpdateArrange()
end

function live:start(job)
  local channel = job.clips[1].channel or 0
  job.facts.slot, job.facts.channel = LOOP_SLOT, not job.clips[2] and channel > 0 and channel + 1 or nil
  self.app:ask("evolve", asking.values(self.app:description(), "evolve", job.facts), job.tracks, function()
    self:set_loop(job)
    self:say_where("The loop evolves")
  end)
end

function live:evolve()
  self:start(asking.job("evolve", "needed"))
end

-- /steer cannot change the routing, nor take a number back, so those start the loop again.
function live:on_change(control)
  local value, steering = settings.get(control.owner, control.name), self.app:description().parameters.steer
  if control.owner == "respond" and self.responding then return self:respond(true) end
  if control.owner ~= "evolve" or not self.loop then return end
  value = value == "" and CLEARED[control.name] or value
  if value == "" or not find(steering, control.name) then return self:start(self.loop) end
  self.app:ask("steer", { slot = LOOP_SLOT, [control.name] = value })
end

function live:toggle_hold()
  settings.set("evolve", "hold", settings.is_on("evolve", "hold") and "0" or "1")
  self:on_change(find(asking.controls(self.app:description(), "evolve"), "hold"))
end

function live:original()
  self.app:ask("original", { slot = LOOP_SLOT }, nil, function() self.app:say("Back to the original next pass.") end)
end

function live:keep(slot, job)
  local function deliver(outcome) self.app.chooser:deliver(job, outcome.takes) end
  job.id = self.app:ask("keep", { slot = slot, edits = job.is_read and "sent" or "new" }, nil, deliver)
end

function live:keep_loop()
  local loop = self.loop or error("No loop is evolving.", 0)
  local job = asking.blank_job("keep loop")
  if loop.clips[1].guid then job.clips, job.origin, job.is_read = loop.clips, loop.origin, true end
  self:keep(LOOP_SLOT, job)
end

function live:keep_answer()
  self:keep(ANSWER_SLOT, asking.blank_job("keep answer"))
end

function live:respond(on)
  local known = { on = on, slot = ANSWER_SLOT, key = asking.key(selection.take()) }
  self.app:ask("respond", asking.values(self.app:description(), "respond", known), nil, function()
    self.responding = on
    if not on then return self.app:say("Call and response is off.") end
    self:say_where("Play into the port `in`. Answers come")
  end)
end

function live:forget()
  self.responding = false
  self:set_loop(nil)
end

-- `name` is "stop" or "panic".
function live:stop(name)
  self.app:ask(name, {}, nil, function()
    self:forget()
    self.app:say("Stopped.")
  end)
end

-- Another client, or a controller, may have stopped the loop.
function live:on_status(status)
  if self.loop and not (" " .. status.evolving .. " "):find(" " .. LOOP_SLOT .. " ") then self:set_loop(nil) end
end

-- The bars being rewritten follow the time selection, unless the user typed some or varies the whole motif.
function live:tick(now)
  local loop = self.loop
  if not loop or not loop.clips[1].guid or now < self.gap_due or loop.clips[1].project ~= clip.project() then return end
  self.gap_due = now + GAP_SECONDS
  local selected = asking.selection(loop.origin)
  if not selected or selected == loop.facts.selection then return end
  loop.facts.selection = selected
  if settings.get("evolve", "gap") == "" and settings.get("evolve", "type") == "" then
    self.app:ask("steer", { slot = LOOP_SLOT, selection = selected })
  end
end

return live

-- The panel without its window: the connection, the commands, and the message line.
local actions = require("actions")
local connection = require("connection")
local find = require("description").find
local installed = require("installed")
local launcher = require("launcher")
local live = require("live")
local settings = require("settings")
local chooser = require("take_chooser")
local transport = require("transport")

local app = {}
app.__index = app

local LONGEST_TICK_SECONDS = 0.25

local COMMANDS = {
  ["generate"] = function(self) self.chooser:generate() end,
  ["next take"] = function(self) self.chooser:step(1) end,
  ["previous take"] = function(self) self.chooser:step(-1) end,
  ["original"] = function(self) self.chooser:show(0) end,
  ["listen"] = function(self) self.chooser:listen() end,
  ["keep"] = function(self) self.chooser:keep() end,
  ["evolve"] = function(self) self.live:evolve() end,
  ["hold"] = function(self) self.live:toggle_hold() end,
  ["stop"] = function(self) self.live:stop("stop") end,
}

function app.new()
  local self = setmetatable({ now = 0, ticked_at = reaper.time_precise(), message = "" }, app)
  self.connection, self.transport = connection.new(self), transport.new()
  self.chooser, self.live = chooser.new(self), live.new(self)
  return self
end

function app:say(message)
  self.message, self.is_warning = message, false
end

function app:warn(message)
  self.message, self.is_warning = message, true
end

-- Whatever goes wrong becomes the message, and the panel lives on.
function app:try(work, ...)
  local ok, problem = pcall(work, ...)
  if not ok then self:warn(tostring(problem)) end
end

function app:description()
  return self.connection:is_open() and self.connection.description
    or error("The server is not running. Click Start server.", 0)
end

-- Returns the request's id. `on_end()` is called after either outcome.
function app:ask(name, values, tracks, on_done, on_end)
  local operation = find(self:description().operations, name)
  return self.connection:request(name, values, tracks, function(outcome)
    if outcome.error and outcome.error.code ~= "cancelled" then
      self:warn(("%s: %s"):format(operation and operation.title or name, outcome.error.message))
    elseif on_done and not outcome.error then
      self:try(on_done, outcome)
    end
    if on_end then on_end() end
  end)
end

-- Any other command names an operation.
function app:run(command)
  self:try(COMMANDS[command] or function() self.chooser:generate(command) end, self)
end

local function named_ports()
  return { ["midi-out"] = settings.get("setup", "MIDI out"), ["midi-in"] = settings.get("setup", "MIDI in") }
end

function app:start_server()
  launcher.start(named_ports())
  self.connection:expect_server()
  self:say("")
end

-- `default` is sent when the user has chosen none; without it, the server's own setting stands.
function app:send_latency(default)
  local latency = settings.get("setup", installed.latency.name)
  latency = latency ~= "" and latency or default
  if latency and self.connection:is_open() then self:ask("settings", { latency = latency }) end
end

function app:on_connect()
  self:say("")
  self:send_latency()
end

function app:on_status(status)
  self.live:on_status(status)
end

function app:on_disconnect()
  self.live:forget()
  self:warn("The server stopped answering. Nothing in the project was changed.")
end

function app:on_start_failed()
  self:warn("The server did not start. To see why, run this in a terminal: " .. launcher.command(named_ports()))
end

function app:tick()
  -- Time spent in a dialog is not counted: the relay stands still then, and the server would seem to have gone.
  local clock = reaper.time_precise()
  self.now, self.ticked_at = self.now + math.min(clock - self.ticked_at, LONGEST_TICK_SECONDS), clock
  self:try(self.connection.tick, self.connection, self.now)
  if self.connection:is_open() then
    self:try(self.transport.tick, self.transport, self.connection, self.now)
    self:try(self.live.tick, self.live, self.now)
  end
  if self.connection.state ~= "searching" then
    for command in actions.received() do
      self:run(command)
    end
  end
end

function app:close()
  self.connection:close()
end

return app

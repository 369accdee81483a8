-- Finds the server by the relay or else the mailbox, notices when it goes, and finds it again.
-- `state` is "searching" (at first), "absent", "starting", "warming" or "ready".
local client = require("client")
local description = require("description")
local installed = require("installed")
local mailbox = require("mailbox")
local relay_link = require("relay_link")

local connection = {}
connection.__index = connection

local HELLO_SECONDS = 3 -- on Windows a refused connection only looks idle
local SILENCE_SECONDS = 10
local STATUS_SECONDS = 2
local LONGEST_PAUSE_SECONDS = 8
local STARTING_SECONDS = 60

local ROUTES = {
  { name = "TCP", open = function() return relay_link.open(installed.relay, installed.port) end },
  { name = "mailbox", open = function(unique) return mailbox.open(installed.mailbox, unique) end },
}

-- `listener` has on_connect(), on_status(status), on_disconnect() and on_start_failed().
function connection.new(listener)
  return setmetatable({ listener = listener, state = "searching", retry_at = 0, pause = 1, now = 0 }, connection)
end

function connection:is_open()
  return self.state == "warming" or self.state == "ready"
end

function connection:has_ports()
  return self.state == "ready" and self.status.ports ~= ""
end

function connection:try(route)
  -- The address tells apart two REAPERs that start at one moment.
  local address = tostring(self):match("%x+$")
  local unique = ("%s-%x-%x-%d"):format(address, os.time(), math.floor(reaper.time_precise() * 1e6) % (1 << 32), route)
  self.route, self.route_name, self.heard_at = route, ROUTES[route].name, self.now
  self.client = client.new(ROUTES[route].open(unique), unique)
  self.client:request("describe", {}, nil, function(outcome)
    if outcome.error then return end
    -- A server that started just after TCP was tried is first found by mailbox, so TCP gets one more turn.
    self.tries_again = route > 1 and self.state ~= "searching" and not self.tries_again
    if self.tries_again then
      self.is_switching = true
      return
    end
    self.description = description.read(outcome)
    self.state, self.heard_at, self.status_at, self.pause = "warming", self.now, self.now, 1
    self.listener:on_connect()
  end)
end

function connection:request(name, values, tracks, on_outcome)
  return self.client:request(name, values, tracks, function(outcome)
    self.heard_at = self.now
    if on_outcome then on_outcome(outcome) end
  end)
end

-- The server answers this only once its models are warm.
function connection:ask_status()
  self.status_at = math.huge
  self:request("status", {}, nil, function(outcome)
    self.status_at = self.now + STATUS_SECONDS
    if outcome.error then return end
    self.state, self.status = "ready", outcome.done
    self.listener:on_status(self.status)
  end)
end

function connection:close()
  local closing, was_open = self.client, self:is_open()
  self.client, self.status = nil, nil
  if was_open then self.state = "absent" end
  if closing then closing:close("the server stopped answering, so nothing was changed") end
  if was_open then self.listener:on_disconnect() end
end

function connection:give_up()
  local next_route = not self:is_open() and self.route < #ROUTES and self.route + 1
  self:close()
  if next_route then return self:try(next_route) end
  if self.state == "starting" and self.now > self.starting_until then
    self.state = "absent"
    self.listener:on_start_failed()
  elseif self.state ~= "starting" then
    self.state, self.pause = "absent", math.min(2 * self.pause, LONGEST_PAUSE_SECONDS)
  end
  self.retry_at = self.now + self.pause
end

function connection:expect_server()
  self.state, self.pause, self.retry_at, self.starting_until = "starting", 1, self.now, self.now + STARTING_SECONDS
end

-- The transport's messages, which are all answered, serve as the heartbeat.
function connection:tick(now)
  self.now = now
  if not self.client then
    if now >= self.retry_at then self:try(1) end
  elseif self.is_switching then
    self.is_switching = false
    self:close()
    self:try(1)
  elseif not self.client:poll() or now - self.heard_at > (self:is_open() and SILENCE_SECONDS or HELLO_SECONDS) then
    self:give_up()
  elseif self:is_open() and now >= self.status_at then
    self:ask_status()
  end
end

return connection

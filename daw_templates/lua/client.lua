-- Requests and their outcomes (see reply.lua) over one link (see mailbox.lua). Nothing here waits or reads a clock.
local osc = require("osc")
local reply = require("reply")
local request = require("request")

local client = {}
client.__index = client

-- `prefix` makes the ids unique among the server's clients.
function client.new(link, prefix)
  return setmetatable({ link = link, prefix = prefix, count = 0, waiting = {}, unread = "" }, client)
end

-- Returns the request's id. `on_outcome(outcome)` is called once, from a later poll() or close().
function client:request(name, values, tracks, on_outcome)
  self.count = self.count + 1
  local id = self.prefix .. "-" .. self.count
  self.waiting[id] = { reply = reply.new(), on_outcome = on_outcome }
  if not self.link:send(osc.frame(request.packets(id, name, values, tracks))) then self.broken = true end
  return id
end

function client:settle(id, outcome)
  local on_outcome = self.waiting[id].on_outcome
  self.waiting[id] = nil
  if on_outcome then on_outcome(outcome) end
end

-- Reads what has arrived. Returns false once the link is broken; the caller then closes the client.
function client:poll()
  local bytes = self.link:receive()
  local packets
  packets, self.unread = osc.unframe(self.unread .. (bytes or ""))
  for _, packet in ipairs(packets) do
    local message = osc.decode(packet)
    local id = message and message.arguments[1]
    local outcome = self.waiting[id] and self.waiting[id].reply:add(message)
    if outcome then self:settle(id, outcome) end
  end
  return bytes ~= nil and not self.broken
end

-- Every request that still waits ends in the error `unreachable`, with this message.
function client:close(message)
  self.link:close()
  while next(self.waiting) do
    self:settle(next(self.waiting), reply.failure("unreachable", message))
  end
end

return client

-- Gathers the messages that answer one request. Its outcome is one of
--   { error = { code, message } }
--   { done = fields, takes = list, others = the messages that are no part of a take }
-- A take is the fields of its /take, with `number`, `cue` = { from, to }, `markers` = list of { tick, name }, and
-- `parts` = list of { track, name, role, finish, removed, added }. A `track` past those sent, from 1, is a new one.
local osc = require("osc")

local reply = {}
reply.__index = reply

function reply.new()
  return setmetatable({ chunks = {}, heads = {}, others = {} }, reply)
end

function reply.failure(code, message)
  return { error = { code = code, message = message } }
end

function reply.markers(text)
  local markers = {}
  for tick, name in text:gmatch("(%-?%d+) ([^;]+)") do
    markers[#markers + 1] = { tick = tonumber(tick), name = name }
  end
  return markers
end

local function take_of(arguments)
  local take = osc.pairs(arguments, 3)
  local numbers, name = take.parts, (take.names .. ";"):gmatch("(.-);")
  local role, finish = take.roles:gmatch("%S+"), take.ends:gmatch("%S+")
  local from, to = take.cue:match("(%S+) (%S+)")
  take.number, take.finish, take.cue = arguments[2], take["end"], { from = tonumber(from), to = tonumber(to) }
  take.markers, take.parts, take.by_track = reply.markers(take.markers), {}, {}
  for number in numbers:gmatch("%d+") do
    local part = { track = tonumber(number) + 1, name = name(), role = role(), finish = tonumber(finish()) }
    part.removed, part.added = {}, {}
    take.parts[#take.parts + 1], take.by_track[part.track] = part, part
  end
  return take
end

local function missing(received, first, count)
  local numbers = {}
  for number = first, first + count - 1 do
    if not received[number] then numbers[#numbers + 1] = number end
  end
  return #numbers > 0 and table.concat(numbers, ", ") .. " of " .. count
end

function reply:finish(done)
  local chunks, heads = missing(self.chunks, 0, done.chunks or 0), missing(self.heads, 1, done.takes or 0)
  if chunks or heads then
    local lost = chunks and "/notes chunk " .. chunks or "/take " .. heads
    return reply.failure("incomplete", lost .. " of the reply did not arrive")
  end
  local takes = {}
  for number = 1, done.takes or 0 do
    takes[number] = take_of(self.heads[number])
  end
  for index = 0, (done.chunks or 0) - 1 do
    local chunk, list = self.chunks[index].arguments, self.chunks[index].address == "/notes" and "added" or "removed"
    local notes = takes[chunk[3]].by_track[chunk[4] + 1][list]
    for at = 5, #chunk, 4 do
      local pitch, start, duration, velocity = table.unpack(chunk, at, at + 3)
      notes[#notes + 1] = { pitch = pitch, start = start, duration = duration, velocity = velocity }
    end
  end
  return { done = done, takes = takes, others = self.others }
end

-- Takes a message whose id is this request's, and returns the outcome once it has come.
function reply:add(message)
  local address, arguments = message.address, message.arguments
  if address == "/error" then
    return reply.failure(arguments[2], arguments[3])
  elseif address == "/done" then
    return self:finish((osc.pairs(arguments, 2)))
  elseif address == "/notes" or address == "/removed" then
    self.chunks[arguments[2]] = message
  elseif address == "/take" then
    self.heads[arguments[2]] = arguments
  else
    table.insert(self.others, message)
  end
end

return reply

-- Gathers the messages that answer one request. Its outcome is one of
--   { error = { code, message } }
--   { done = fields, takes = list, others = the messages that are no part of a take }
-- A take is { number, start, finish, spans, parts, seed, key, meter, label, details }: `spans` lists { start, finish },
-- `parts` maps each part's number (from 0) to its notes, and `details` lists the other fields as { name, value }.
local osc = require("osc")

local reply = {}
reply.__index = reply

local STANDARD = { start = 1, ["end"] = 1, spans = 1, parts = 1, seed = 1, key = 1, meter = 1, label = 1, pedal = 1 }

function reply.new()
  return setmetatable({ chunks = {}, heads = {}, others = {} }, reply)
end

function reply.failure(code, message)
  return { error = { code = code, message = message } }
end

-- A start may be negative: "-120-3720 7680-11520".
function reply.spans(text)
  local spans = {}
  for start, finish in text:gmatch("(%-?%d+)%-(%-?%d+)") do
    spans[#spans + 1] = { start = tonumber(start), finish = tonumber(finish) }
  end
  return spans
end

local function take_of(arguments)
  local fields, names = osc.pairs(arguments, 3)
  local take = {
    number = arguments[2],
    start = fields.start,
    finish = fields["end"],
    spans = reply.spans(fields.spans),
    seed = fields.seed,
    key = fields.key,
    meter = fields.meter,
    label = fields.label,
    parts = {},
    details = {},
  }
  for part in fields.parts:gmatch("%d+") do
    take.parts[tonumber(part)] = {}
  end
  for _, name in ipairs(names) do
    if not STANDARD[name] then table.insert(take.details, { name = name, value = fields[name] }) end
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
    local chunk = self.chunks[index]
    local notes = takes[chunk[3]].parts[chunk[4]]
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
  elseif address == "/notes" then
    self.chunks[arguments[2]] = arguments
  elseif address == "/take" then
    self.heads[arguments[2]] = arguments
  else
    table.insert(self.others, message)
  end
end

return reply

-- OSC messages with i, f and s arguments, and the 32-bit length that frames them in a stream or a file.
local osc = {}

local function padded(text)
  return text:gsub("\0", " ") .. ("\0"):rep(4 - #text % 4)
end

local function encoded(value)
  if type(value) == "boolean" then value = value and 1 or 0 end
  if type(value) == "string" then return "s", padded(value) end
  -- A whole number goes as an integer, since a 32-bit float loses ticks past 2^24.
  local whole = math.tointeger(value)
  if whole and whole >= -2 ^ 31 and whole < 2 ^ 31 then return "i", string.pack(">i4", whole) end
  return "f", string.pack(">f", value)
end

function osc.encode(address, arguments)
  local tags, body = {}, {}
  for index, value in ipairs(arguments) do
    tags[index], body[index] = encoded(value)
  end
  return padded(address) .. padded("," .. table.concat(tags)) .. table.concat(body)
end

local function read_text(packet, position)
  local text = string.unpack("z", packet, position)
  return text, position + #text + 4 - #text % 4
end

local function read(packet)
  local address, position = read_text(packet, 1)
  local tags, arguments = nil, {}
  tags, position = read_text(packet, position)
  for tag in tags:match("^,([ifs]*)$"):gmatch(".") do
    if tag == "s" then
      arguments[#arguments + 1], position = read_text(packet, position)
    else
      arguments[#arguments + 1], position = string.unpack(tag == "i" and ">i4" or ">f", packet, position)
    end
  end
  return { address = address, arguments = arguments }
end

-- Returns { address, arguments }, or nil for anything that is not such a message.
function osc.decode(packet)
  local ok, message = pcall(read, packet)
  return ok and message or nil
end

-- One string holding all the packets.
function osc.frame(packets)
  local frames = {}
  for index, packet in ipairs(packets) do
    frames[index] = string.pack(">s4", packet)
  end
  return table.concat(frames)
end

-- Returns the whole packets at the start of `bytes`, and the rest, to put before the bytes that come next.
function osc.unframe(bytes)
  local packets, position = {}, 1
  while position + 3 <= #bytes and position + 3 + string.unpack(">I4", bytes, position) <= #bytes do
    packets[#packets + 1], position = string.unpack(">s4", bytes, position)
  end
  return packets, bytes:sub(position)
end

-- The name value pairs from `first` on, as a table.
function osc.pairs(arguments, first)
  local fields = {}
  for index = first, #arguments - 1, 2 do
    fields[arguments[index]] = arguments[index + 1]
  end
  return fields
end

return osc

-- A TCP link (see mailbox.lua). Lua has no sockets here, so relay.eel holds one; bytes cross as hex in ExtState.
local scripts = require("scripts")

local relay_link = {}
relay_link.__index = relay_link

local SECTION = "clip_relay"
local BYTES_PER_KEY = 480

local TO_HEX, FROM_HEX = {}, {}
for byte = 0, 255 do
  local character, hex = string.char(byte), ("%02x"):format(byte)
  TO_HEX[character], FROM_HEX[hex] = hex, character
end

-- A relay stops as soon as the id is no longer its own.
local function next_id()
  local id = tostring((tonumber(reaper.GetExtState(SECTION, "id")) or 0) + 1)
  reaper.SetExtState(SECTION, "id", id, false)
  return id
end

local function is_running()
  return reaper.HasExtState(SECTION, "running")
end

function relay_link.open(file, port)
  reaper.SetExtState(SECTION, "port", tostring(port), false)
  return setmetatable({ file = file, id = next_id(), sent = 0, received = 0 }, relay_link)
end

function relay_link:key(direction, number)
  return ("%s_%s_%d"):format(direction, self.id, number)
end

function relay_link:send(bytes)
  for first = 1, #bytes, BYTES_PER_KEY do
    local hex = bytes:sub(first, first + BYTES_PER_KEY - 1):gsub(".", TO_HEX)
    reaper.SetExtState(SECTION, self:key("tx", self.sent), hex, false)
    self.sent = self.sent + 1
  end
  return true
end

function relay_link:drain()
  local pieces = {}
  while reaper.HasExtState(SECTION, self:key("rx", self.received)) do
    local key = self:key("rx", self.received)
    pieces[#pieces + 1] = reaper.GetExtState(SECTION, key):gsub("..", FROM_HEX)
    reaper.DeleteExtState(SECTION, key, false)
    self.received = self.received + 1
  end
  return table.concat(pieces)
end

function relay_link:receive()
  if not self.started then
    -- Starting a script that still runs would open a dialog.
    if is_running() then return "" end
    self.started = true
    if not scripts.run(self.file) then return nil end
  end
  local bytes = self:drain()
  if is_running() then
    self.has_run = true
  elseif self.has_run and bytes == "" then
    return nil
  end
  return bytes
end

function relay_link:close()
  next_id()
  self:drain()
  for number = self.sent - 1, 0, -1 do
    if not reaper.HasExtState(SECTION, self:key("tx", number)) then break end
    reaper.DeleteExtState(SECTION, self:key("tx", number), false)
  end
end

return relay_link

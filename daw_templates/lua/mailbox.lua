-- A link to the server through its mailbox folder. Every link has send(bytes), receive() and close().
local mailbox = {}
mailbox.__index = mailbox

-- `name` is letters, digits, - and _, and new to this link: the server counts its letters by name.
function mailbox.open(folder, name)
  return setmetatable({ stem = folder .. "/" .. name .. ".", sent = 0, received = 0 }, mailbox)
end

-- False if the letter cannot be written. The folder is there only while the server is.
function mailbox:send(bytes)
  local path = self.stem .. self.sent
  local file = io.open(path .. ".draft", "wb")
  if not file then return false end
  local written = file:write(bytes)
  if not (file:close() and written and os.rename(path .. ".draft", path .. ".in")) then
    os.remove(path .. ".draft")
    return false
  end
  self.sent = self.sent + 1
  return true
end

-- Whatever has arrived, which may be "". It never waits. A link that knows it is broken returns nil.
function mailbox:receive()
  local letters = {}
  while true do
    local path = self.stem .. self.received .. ".out"
    local file = io.open(path, "rb")
    if not file then return table.concat(letters) end
    letters[#letters + 1] = file:read("a")
    file:close()
    os.remove(path)
    self.received = self.received + 1
  end
end

-- Withdraws the letters that the server has not read, so that none is acted on later.
function mailbox:close()
  for number = self.sent - 1, 0, -1 do
    if not os.remove(self.stem .. number .. ".in") then break end
  end
end

return mailbox

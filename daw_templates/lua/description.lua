-- Reads the answer to /describe, so that a template builds its controls from the server's own table.
local osc = require("osc")

local description = {}

local function split(text, pattern)
  local items = {}
  for item in text:gmatch(pattern) do
    items[#items + 1] = item
  end
  return items
end

function description.find(list, name)
  for _, entry in ipairs(list) do
    if entry.name == name then return entry end
  end
end

-- Takes the outcome of /describe, and returns { operations, parameters }. `operations` lists { name, title, clip,
-- help, main }, where `main` names the controls in view at first. `parameters` maps an owner (an operation, a control
-- or "common") to its list of { name, label, kind, default, low, high, choices, help }.
function description.read(outcome)
  local operations, parameters = {}, {}
  for _, message in ipairs(outcome.others) do
    local owner, is_operation = message.arguments[2], message.address == "/operation"
    local row = osc.pairs(message.arguments, is_operation and 3 or 4)
    parameters[owner] = parameters[owner] or {}
    if is_operation then
      if not row.main then error("The server is older than this script. Restart it.", 0) end
      row.name, row.main = owner, split(row.main, "%S+")
    else
      row.name, row.default = message.arguments[3], row.default ~= "" and row.default or nil
      row.choices = row.kind == "choice" and split(row.choices, "%S+") or split(row.menu, "[^;]+")
      row.is_menu = #row.choices > 0 or row.name == "style"
    end
    table.insert(is_operation and operations or parameters[owner], row)
  end
  return { operations = operations, parameters = parameters }
end

return description

-- Reads the answer to /describe, so that a template builds its controls from the server's own table.
local osc = require("osc")

local description = {}

local function parameter_of(arguments)
  local parameter, choices = osc.pairs(arguments, 4), {}
  for choice in parameter.choices:gmatch("%S+") do
    choices[#choices + 1] = choice
  end
  parameter.name, parameter.choices = arguments[3], choices
  if parameter.default == "" then parameter.default = nil end
  return parameter
end

-- Takes the outcome of /describe, and returns { operations, parameters }.
-- `operations` lists { name, clip, help }. `parameters` maps an owner (an operation, a control or "common") to its
-- list of { name, kind, default, low, high, choices, help }.
function description.read(outcome)
  local operations, parameters = {}, {}
  for _, message in ipairs(outcome.others) do
    local owner = message.arguments[2]
    parameters[owner] = parameters[owner] or {}
    if message.address == "/operation" then
      local operation = osc.pairs(message.arguments, 3)
      operation.name, operations[#operations + 1] = owner, operation
    elseif message.address == "/parameter" then
      table.insert(parameters[owner], parameter_of(message.arguments))
    end
  end
  return { operations = operations, parameters = parameters }
end

return description

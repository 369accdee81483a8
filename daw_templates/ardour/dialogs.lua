-- Ardour's windows. A heading is read as markup, so the user's and the server's words go only in labels.
local dialogs = {}

local FROM_ARDOUR = { length = true, meter = true, tempo = true, parts = true }
local AUTOMATIC = "(automatic)"

local function run(title, widgets)
  local answers = LuaDialog.Dialog(title, widgets):run()
  collectgarbage() -- a dialog stays on screen until it is collected
  return answers
end

local function wrapped(text)
  local column = 0
  return (text:gsub("(%s*)(%S+)", function(space, word)
    local breaks = space:find("\n") or column + #word > 100
    column = (breaks and 0 or column + #space) + #word
    return (breaks and "\n" or space) .. word
  end))
end

local function label(text, column, span)
  return { type = "label", title = wrapped(text), align = "left", col = column, colspan = span }
end

-- Ardour sorts a menu by its text, so the items are numbered. The answer is an index into `titles`.
local function menu(key, title, titles, chosen)
  local values, default = {}, nil
  for index, text in ipairs(titles) do
    text = ("%0" .. #tostring(#titles) .. "d  %s"):format(index, text)
    values[text], default = index, index == chosen and text or default
  end
  return { type = "dropdown", key = key, title = title, values = values, default = default }
end

function dialogs.tell(text)
  LuaDialog.Message("Motifbridge", text, LuaDialog.MessageType.Info, LuaDialog.ButtonType.Close):run()
end

function dialogs.choose(question, titles, chosen)
  local answers = run("Motifbridge", { menu("choice", question, titles, chosen) })
  return answers and answers.choice
end

local function control(parameter, value)
  local widget = { key = parameter.name, title = parameter.name, col = 0, colspan = 2 }
  if parameter.kind == "flag" then
    widget.type, widget.default, widget.col, widget.colspan = "checkbox", value == true or value == 1, 1, 1
  elseif parameter.kind == "choice" then
    widget.type, widget.values = "dropdown", { [AUTOMATIC] = not parameter.default and "" or nil }
    for _, choice in ipairs(parameter.choices) do
      widget.values[choice] = choice
    end
    widget.default = value ~= "" and value or AUTOMATIC
  elseif parameter.default and (parameter.kind == "int" or parameter.kind == "float") then
    widget.type, widget.min, widget.max, widget.default = "number", parameter.low, parameter.high, value
    widget.step, widget.digits = parameter.kind == "int" and 1 or 0.05, parameter.kind == "int" and 0 or 2
  else
    -- A number with no default is text too, so that it can be left empty.
    widget.type, widget.default = "entry", tostring(value or "")
  end
  return widget
end

-- Returns the values by parameter, or nil if cancelled. `start` holds those to show instead of the defaults.
function dialogs.controls(operation, parameters, about, start)
  local widgets = { label(operation.help .. ".\n" .. about, 0, 3) }
  for _, parameter in ipairs(parameters) do
    if not FROM_ARDOUR[parameter.name] then
      local value = start[parameter.name]
      if value == nil then value = parameter.default end
      table.insert(widgets, control(parameter, value))
      table.insert(widgets, label(parameter.help, 2, 1))
    end
  end
  return run("Motifbridge: " .. operation.name, widgets)
end

function dialogs.summary(take)
  local lines = { take.label, "key: " .. take.key, next(take.parts) and "seed: " .. take.seed or nil }
  for _, detail in ipairs(take.details) do
    local value = math.type(detail.value) == "float" and ("%g"):format(detail.value) or detail.value
    if value ~= "" then lines[#lines + 1] = ("%s: %s"):format(detail.name, value) end
  end
  return table.concat(lines, "\n")
end

-- Returns the take's number (0 for the original) and an index into `steps`, or nil if closed.
function dialogs.takes(takes, shown, steps)
  local titles = {}
  for index, take in ipairs(takes) do
    titles[index] = take.label
  end
  titles[#takes + 1] = "The original"
  local about = shown == 0 and "The original is in place."
    or ("Take %d of %d is in place: %s"):format(shown, #takes, dialogs.summary(takes[shown]))
  local answers = run("Motifbridge: takes", {
    label(about, 0, 2),
    menu("take", "Put in place", titles, shown == 0 and #titles or shown),
    menu("step", "And then", steps, 1),
    label("Cancel closes this window, and leaves what is in place.", 0, 2),
  })
  if answers then return answers.take % #titles, answers.step end
end

return dialogs

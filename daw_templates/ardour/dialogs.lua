-- Ardour's windows. A heading is read as markup, so the user's and the server's words go only in labels.
local dialogs = {}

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
  local widget = { key = parameter.name, title = parameter.label, col = 0, colspan = 2 }
  if parameter.kind == "flag" then
    widget.type, widget.default, widget.col, widget.colspan = "checkbox", value == true or value == 1, 1, 1
  elseif parameter.is_menu then
    widget.type, widget.values = "dropdown", { [AUTOMATIC] = not parameter.default and "" or nil }
    for _, choice in ipairs(parameter.choices) do
      widget.values[choice] = choice
    end
    widget.default = widget.values[value] and value or AUTOMATIC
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
-- With `places`, the titles of what could be worked on, the answers also have `place` and `more`.
function dialogs.controls(operation, parameters, start, places)
  local widgets = { label(operation.help .. ".", 0, 3) }
  widgets[2] = places and places[2] and menu("place", "Work on", places, 1)
  for _, parameter in ipairs(parameters) do
    table.insert(widgets, control(parameter, start[parameter.name] or parameter.default))
    table.insert(widgets, label(parameter.help, 2, 1))
  end
  widgets[#widgets + 1] = places and control({ name = "more", label = "More controls", kind = "flag" })
  return run("Motifbridge: " .. operation.title, widgets)
end

-- Returns the take's number (0 for the original) and an index into `steps`, or nil if closed.
function dialogs.takes(takes, shown, steps, new_tracks)
  local titles = {}
  for index, take in ipairs(takes) do
    titles[index] = take.label
  end
  titles[#takes + 1] = "The original"
  local about = shown == 0 and "The original is in place."
    or ("Take %d of %d is in place: %s"):format(shown, #takes, takes[shown].about)
  if shown > 0 and new_tracks[1] then
    about = ("%s\nNew parts are on %s. Give each track an instrument."):format(about, table.concat(new_tracks, ", "))
  end
  if shown > 0 and takes[shown].markers[1] then about = about .. "\nKeep marks its sections on the ruler." end
  local answers = run("Motifbridge: takes", {
    label(about, 0, 2),
    menu("take", "Put in place", titles, shown == 0 and #titles or shown),
    menu("step", "And then", steps, 1),
    label("Cancel closes this window, and leaves what is in place.", 0, 2),
  })
  if answers then return answers.take % #titles, answers.step end
end

return dialogs

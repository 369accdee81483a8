-- One control for each kind of parameter. A field is { name, owner, parameter, hint, wide }: see asking.controls.
-- `hint` is what applies while the field is empty.
local settings = require("settings")
local ui = require("ui")

local fields = {}

local NARROWEST, PAD, STEPPER = 150, 7, 18
local MOST_STEPS, WIDEST_SLIDER, SLIDER_STEP = 256, 20, 0.05
local OTHER = "Type another..."

local dragged -- the slider that the mouse holds

local function number_text(number)
  return ("%.6g"):format(number)
end

-- One field, whose answer is used whole, so that its commas stay.
local function typed(field, value)
  local caption = field.parameter.label .. ":,separator=\n,extrawidth=400"
  local ok, text = reaper.GetUserInputs("Motifbridge", 1, caption, value)
  return ok and text:match("^[ \t]*(.-)[ \t]*$") or nil
end

local function chosen(field, value)
  local choices, entries = { "", table.unpack(field.parameter.choices) }, {}
  if field.parameter.kind == "text" then table.insert(choices, 2, OTHER) end
  for index, choice in ipairs(choices) do
    entries[index] = (choice == value and "!" or "") .. (choice == "" and "(default)" or choice)
  end
  gfx.x, gfx.y = gfx.mouse_x, gfx.mouse_y
  local choice = choices[gfx.showmenu(table.concat(entries, "|"))]
  if choice == OTHER then return typed(field, value) end
  return choice
end

local function stepped(parameter, value, by)
  local number = (tonumber(value) or parameter.default or 0) + by
  if by < 0 and number < parameter.low and not parameter.default then return "" end
  return number_text(math.max(parameter.low, math.min(number, parameter.high)))
end

local function slid(parameter, box)
  local share = math.max(0, math.min((ui.mouse.x - box.x) / box.w, 1))
  local number = parameter.low + share * (parameter.high - parameter.low)
  return number_text(math.floor(number / SLIDER_STEP + 0.5) * SLIDER_STEP)
end

local function draw(field, box, on_change)
  local parameter, value = field.parameter, settings.get(field.owner, field.name)
  local kind, id = parameter.kind, field.owner .. field.name
  local function change(text)
    if not text then return end
    settings.set(field.owner, field.name, text)
    if on_change then on_change(field) end
  end
  local hovers = ui.hovers(box, parameter.help .. ". Right-click to reset.")
  if dragged and dragged.id == id then
    value = ui.mouse.down and slid(parameter, box) or dragged.value
    dragged = ui.mouse.down and { id = id, value = value } or nil
    if not dragged then ui.clicked = function() change(value) end end
  end

  ui.box(hovers and "button" or "field", box)
  local default = field.hint or parameter.default
  if type(default) == "number" then default = number_text(default) end
  local shown = value ~= "" and value or default
  local inside = { x = box.x + PAD, y = box.y, w = box.w - 2 * PAD, h = box.h }
  local on_click = function() change(typed(field, value)) end
  if kind == "flag" then
    local is_on = shown == "1"
    local flipped = is_on and "0" or "1"
    -- Flipped back, it follows the clip again.
    on_click = function() change(flipped == default and "" or flipped) end
    shown, value = is_on and "on" or "off", is_on and "1" or ""
  elseif parameter.is_menu then
    on_click = function() change(chosen(field, value)) end
  elseif kind == "float" and parameter.high - parameter.low <= WIDEST_SLIDER then
    local share = ((tonumber(shown or "") or parameter.low) - parameter.low) / (parameter.high - parameter.low)
    if share > 0 then ui.fill("tint", box.x, box.y, box.w * math.min(share, 1), box.h) end
    on_click = function() dragged = { id = id, value = slid(parameter, box) } end
  elseif kind == "float" or kind == "int" and parameter.high - parameter.low <= MOST_STEPS then
    inside.w = inside.w - 2 * STEPPER
    for index, by in ipairs({ -1, 1 }) do
      local stepper = { x = box.x + box.w - (3 - index) * STEPPER, y = box.y, w = STEPPER, h = box.h }
      ui.text(by < 0 and "–" or "+", stepper, ui.hovers(stepper) and "accent" or "dim", 0.5)
      if ui.hovers(stepper) then on_click = function() change(stepped(parameter, value, by)) end end
    end
  end
  ui.text(parameter.label, inside, "dim")
  local name_width = ui.width(parameter.label) + PAD
  inside.x, inside.w = inside.x + name_width, inside.w - name_width
  local color = value ~= "" and "accent" or shown and "text" or "faint"
  ui.text(shown or field.wide and "what you want, in words" or "auto", inside, color, field.wide and 0 or 1)

  if hovers and ui.mouse.pressed then ui.clicked = on_click end
  if hovers and ui.mouse.right_pressed then ui.clicked = function() change("") end end
end

-- As many to a row as fit. `on_change(field)` is called once a new value is saved.
function fields.grid(column, list, on_change)
  local across = math.max((column.w + ui.GAP) // (NARROWEST + ui.GAP), 1)
  local width, row, used = (column.w + ui.GAP) / across, nil, across
  for _, field in ipairs(list) do
    local cells = field.wide and across or 1
    if used + cells > across then row, used = ui.take(column, ui.ROW), 0 end
    draw(field, { x = row.x + used * width, y = row.y, w = cells * width - ui.GAP, h = row.h }, on_change)
    used = used + cells
  end
end

return fields

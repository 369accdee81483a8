-- Drawing and the mouse, over gfx, which has no widgets. A box is { x, y, w, h } in points; a column is { x, y, w },
-- and its `y` moves down as it is filled.
local ui = { ROW = 24, GAP = 4 }

local COLORS = {
  window = 0x1E2126,
  bar = 0x16181C,
  well = 0x14161A,
  field = 0x2A2E35,
  button = 0x3A404A,
  hover = 0x4A525F,
  line = 0x30353D,
  text = 0xE6E8EB,
  dim = 0x9AA2AE,
  faint = 0x626A76,
  accent = 0x4CC2A8,
  tint = 0x234A44,
  on_accent = 0x0E1F1B,
  warning = 0xF0B45A,
}
local FONTS = { plain = 1, bold = 2 }
local FONT_SIZE, LINE = 14, 17

local scale, buttons, focus = nil, 0, nil
local mouse = {}
ui.mouse = mouse

-- Returns the window's size.
function ui.begin()
  if scale ~= math.max(gfx.ext_retina, 1) then
    scale = math.max(gfx.ext_retina, 1)
    local size = math.floor((reaper.GetOS():find("^Win") and FONT_SIZE + 2 or FONT_SIZE - 1) * scale)
    gfx.setfont(FONTS.plain, "Arial", size)
    gfx.setfont(FONTS.bold, "Arial", size, ("b"):byte())
  end
  local now = math.floor(gfx.mouse_cap)
  mouse.x, mouse.y, mouse.wheel, gfx.mouse_wheel = gfx.mouse_x / scale, gfx.mouse_y / scale, gfx.mouse_wheel, 0
  mouse.down, mouse.pressed, mouse.right_pressed = now & 1 ~= 0, now & ~buttons & 1 ~= 0, now & ~buttons & 2 ~= 0
  buttons, ui.help = now, nil
  return gfx.w / scale, gfx.h / scale
end

-- Until the next call, only this box feels the mouse.
function ui.focus(box)
  focus = box
end

local function holds_mouse(box)
  return mouse.x >= box.x and mouse.x < box.x + box.w and mouse.y >= box.y and mouse.y < box.y + box.h
end

function ui.hovers(box, help)
  local hovers = holds_mouse(box) and holds_mouse(focus)
  if hovers and help then ui.help = help end
  return hovers
end

local function use(color)
  local rgb = COLORS[color]
  gfx.set((rgb >> 16) / 255, (rgb >> 8 & 255) / 255, (rgb & 255) / 255, 1)
end

function ui.fill(color, x, y, w, h)
  use(color)
  local left, top = math.floor(x * scale), math.floor(y * scale)
  local right, bottom = math.floor((x + w) * scale), math.floor((y + h) * scale)
  gfx.rect(left, top, math.max(right - left, 1), math.max(bottom - top, 1), 1)
end

function ui.box(color, box)
  ui.fill(color, box.x, box.y, box.w, box.h)
end

function ui.width(text, font)
  gfx.setfont(FONTS[font or "plain"])
  return gfx.measurestr(text) / scale
end

local function characters(text)
  return text:gmatch("[^\128-\191][\128-\191]*")
end

local function shortened(text, width, font)
  if ui.width(text, font) <= width then return text end
  local kept = ""
  for character in characters(text) do
    if ui.width(kept .. character .. "…", font) > width then break end
    kept = kept .. character
  end
  return kept .. "…"
end

-- One line, cut to fit. `align` is from 0 (left) to 1 (right).
function ui.text(text, box, color, align, font)
  text = shortened(text:gsub("%c", " "), box.w, font)
  use(color)
  gfx.x = math.floor((box.x + (box.w - ui.width(text, font)) * (align or 0)) * scale)
  gfx.y = math.floor((box.y + box.h / 2) * scale - gfx.texth / 2)
  gfx.drawstr(text)
end

-- Breaks at spaces, and inside a word only if it is wider than a line, as Chinese is.
function ui.wrapped(text, width)
  local lines = {}
  for word in text:gmatch("[^ \t\n]+") do
    if lines[1] and ui.width(lines[#lines] .. " " .. word) <= width then
      lines[#lines] = lines[#lines] .. " " .. word
    else
      lines[#lines + 1] = ""
      for character in characters(word) do
        if ui.width(lines[#lines] .. character) > width then lines[#lines + 1] = "" end
        lines[#lines] = lines[#lines] .. character
      end
    end
  end
  return lines
end

-- The next `height` of the column.
function ui.take(column, height)
  local box = { x = column.x, y = column.y, w = column.w, h = height }
  column.y = column.y + height + ui.GAP
  return box
end

function ui.paragraph_height(text, width)
  return math.max(#ui.wrapped(text, width), 1) * LINE
end

function ui.paragraph(column, text, color)
  local lines = ui.wrapped(text, column.w)
  local box = ui.take(column, math.max(#lines, 1) * LINE)
  for index, line in ipairs(lines) do
    ui.text(line, { x = box.x, y = box.y + (index - 1) * LINE, w = box.w, h = LINE }, color)
  end
end

-- A button is { label, run, help, on, primary, disabled }. A click leaves its `run` in ui.clicked.
function ui.button(box, button)
  local hovers = ui.hovers(box, button.help) and not button.disabled
  local face, ink = hovers and "hover" or "button", "text"
  if button.disabled then
    face, ink = "field", "faint"
  elseif button.primary then
    face, ink = "accent", "on_accent"
  elseif button.on then
    face, ink = "tint", "accent"
  end
  ui.box(face, box)
  ui.text(button.label, box, ink, 0.5, (button.primary or button.on) and "bold" or nil)
  if hovers and mouse.pressed then ui.clicked = button.run end
end

-- Buttons side by side, stretched to fill the column, on as many lines as they need.
function ui.buttons(column, list)
  local lines = {}
  for _, button in ipairs(list) do
    button.width = math.max(ui.width(button.label, "bold") + 10, ui.ROW) + ui.GAP
    local line = lines[#lines]
    if not line or line.width + button.width > column.w + ui.GAP then
      line = { width = 0 }
      lines[#lines + 1] = line
    end
    line[#line + 1], line.width = button, line.width + button.width
  end
  for _, line in ipairs(lines) do
    local box = ui.take(column, ui.ROW)
    for _, button in ipairs(line) do
      box.w = button.width * (column.w + ui.GAP) / line.width - ui.GAP
      ui.button(box, button)
      box.x = box.x + box.w + ui.GAP
    end
  end
end

return ui

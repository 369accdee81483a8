-- A small piano roll of the clip. Dragging across its bars makes the time selection.
local bars = require("bars")
local ui = require("ui")
local QUARTER = require("request").QUARTER

local roll = {}

local RULER, MOST_NOTES = 16, 3000

local anchor -- the bar where a drag began

local function draw_notes(notes, box, x_of)
  local low, high = 127, 0
  for _, note in ipairs(notes) do
    low, high = math.min(low, note.pitch), math.max(high, note.pitch)
  end
  local rows = math.max(high - low + 3, 14)
  local height, top = box.h / rows, (high + low + rows - 1) / 2
  for index = 1, #notes, #notes // MOST_NOTES + 1 do
    local note = notes[index]
    local x = x_of(note.start / QUARTER)
    local width = x_of((note.start + note.duration) / QUARTER) - x - 1
    ui.fill(note.is_new and "accent" or "dim", x, box.y + (top - note.pitch) * height, width, math.max(height - 1, 2))
  end
end

-- `lines` are the clip's bar lines, and `playhead` is in QN or nil. Returns true when a drag has chosen bars.
function roll.draw(box, read, lines, playhead, help)
  local from, to = math.min(read.start, lines[1]), lines[#lines]
  local function x_at(qn)
    return box.x + box.w * (qn - from) / math.max(to - from, bars.SLACK)
  end
  ui.box("well", box)
  local first, last = bars.time_selection()
  first, last = math.max(first or to, from), math.min(last or to, to)
  if first < last then ui.fill("tint", x_at(first), box.y, x_at(last) - x_at(first), box.h) end
  local under_mouse, every = 1, math.ceil(28 * (#lines - 1) / box.w)
  for bar = 1, #lines - 1 do
    local x = x_at(lines[bar])
    if ui.mouse.x >= x then under_mouse = bar end
    if (bar - 1) % every == 0 then
      ui.fill("line", x, box.y, 1, box.h)
      ui.text(tostring(bar), { x = x + 4, y = box.y, w = 28, h = RULER }, "faint")
    end
  end
  draw_notes(read.notes, { y = box.y + RULER, h = box.h - RULER }, function(qn) return x_at(read.origin + qn) end)
  if playhead and playhead >= from and playhead < to then ui.fill("text", x_at(playhead), box.y, 1, box.h) end

  if ui.hovers(box, help) and ui.mouse.pressed then anchor = under_mouse end
  anchor = ui.mouse.down and anchor and anchor < #lines and anchor or nil
  if not anchor then return false end
  bars.select(lines[math.min(anchor, under_mouse)], lines[math.max(anchor, under_mouse) + 1])
  return true
end

return roll

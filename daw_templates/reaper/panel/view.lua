-- Lays out the window: the cards stand side by side in a wide docker, and stacked in a narrow one.
local cards = require("cards")
local selected_clip = require("selected_clip")
local settings = require("settings")
local ui = require("ui")

local view = {}

local MARGIN, HEADER, CARD_WIDTH, CARD_GAP = 10, 30, 300, 14
local WHEEL_POINTS = 0.4

local STATES = {
  searching = { "faint", "Looking for the server..." },
  absent = { "warning", "The server is not running" },
  starting = { "warning", "Starting the server..." },
  warming = { "warning", "Warming up the models..." },
  ready = { "accent", "Ready" },
}

local scroll, content_height = 0, 0

local function header(app, width)
  local box, connection = { x = 0, y = 0, w = width, h = HEADER }, app.connection
  ui.focus(box)
  ui.box("bar", box)
  local dock = math.floor(gfx.dock(-1))
  local buttons = { { label = dock & 1 == 1 and "Undock" or "Dock", run = function() gfx.dock(dock ~ 1) end } }
  local function fold(name, label, help)
    local is_open = settings.is_on("setup", name)
    local function flip() settings.set("setup", name, is_open and "0" or "1") end
    return { label = label, help = help, on = is_open, run = flip }
  end
  buttons[2] = fold("live", "Live", "Show the controls for playing live, and the MIDI ports.")
  if connection.state == "absent" then
    buttons[3] = { label = "Start server", primary = true, run = function() app:start_server() end }
  elseif connection:is_open() then
    buttons[3] = fold("more", "More", "Show every control.")
  end
  local right = width - MARGIN
  for _, button in ipairs(buttons) do
    local button_width = ui.width(button.label, "bold") + 16
    ui.button({ x = right - button_width, y = 4, w = button_width, h = HEADER - 8 }, button)
    right = right - button_width - ui.GAP
  end
  local color, text = table.unpack(STATES[connection.state])
  if connection.state == "ready" then
    text = ("%s · %s · %s"):format(text, connection.status.device, connection.route_name)
  end
  ui.fill(color, MARGIN, HEADER / 2 - 4, 8, 8)
  ui.text(text, { x = MARGIN + 14, y = 0, w = right - MARGIN - 14, h = HEADER }, "text")
end

local function body(app, box)
  ui.focus(box)
  ui.box("window", box)
  scroll = math.max(0, math.min(scroll - ui.mouse.wheel * WHEEL_POINTS, content_height - box.h))
  local is_live = settings.is_on("setup", "live") or app.live.loop or app.live.responding
  local count = math.max(1, math.min((box.w - 2 * MARGIN + CARD_GAP) // (CARD_WIDTH + CARD_GAP), is_live and 3 or 2))
  local width, columns = (box.w - 2 * MARGIN + CARD_GAP) / count - CARD_GAP, {}
  for index = 1, count do
    columns[index] = { x = MARGIN + (index - 1) * (width + CARD_GAP), y = box.y + 6 - scroll, w = width }
  end
  local selected = selected_clip.read()
  local function column_for(index)
    if not columns[index] then columns[1].y = columns[1].y + CARD_GAP - ui.GAP end
    return columns[index] or columns[1]
  end
  if app.connection:is_open() then cards.generate(columns[1], app, selected) end
  cards.clip(column_for(2), app, selected, count > 1 and math.max(60, math.min(box.h - 150, 200)) or 140)
  if is_live then cards.live(column_for(3), app, selected) end
  content_height = 0
  for _, column in ipairs(columns) do
    content_height = math.max(content_height, column.y + scroll - box.y)
  end
  if content_height > box.h then
    ui.fill("faint", box.w - 5, box.y + box.h * scroll / content_height, 3, box.h * box.h / content_height)
  end
end

-- The message, and under it a line of help for whatever the mouse is over. In a wide window they share a line.
local function footer_height(app, width)
  local is_wide = width >= 3 * CARD_WIDTH
  local message_width = (is_wide and width / 2 or width) - 2 * MARGIN
  local message_height = ui.paragraph_height(app.message, message_width)
  local help_height = ui.paragraph_height("help", width) * (is_wide and 1 or 2)
  return 8 + (is_wide and math.max(message_height, help_height) or message_height + help_height), message_width, is_wide
end

function view.draw(app)
  local width, height = ui.begin()
  local footer, text_width, is_wide = footer_height(app, width)
  app:try(body, app, { x = 0, y = HEADER, w = width, h = math.max(height - HEADER - footer, 1) })
  header(app, width)
  ui.fill("bar", 0, height - footer, width, footer)
  local column = { x = MARGIN, y = height - footer + 4, w = text_width }
  ui.paragraph(column, app.message, app.is_warning and "warning" or "text")
  column.x, column.y = is_wide and width / 2 or MARGIN, is_wide and height - footer + 4 or column.y - ui.GAP
  ui.paragraph(column, ui.help or "", "dim")

  -- Only now, since a click may delete what is being drawn.
  local clicked = ui.clicked
  ui.clicked = nil
  if clicked then clicked() end
end

return view

-- The panel's three cards. Each fills a column; `selected` is from selected_clip.read().
local asking = require("asking")
local bars = require("bars")
local editing = require("editing")
local fields = require("fields")
local find = require("description").find
local installed = require("installed")
local roll = require("roll")
local settings = require("settings")
local transport = require("transport")
local ui = require("ui")
local DRUM_CHANNEL = require("request").DRUM_CHANNEL

local cards = {}

local PROSE_CHARACTERS = 5000 -- a text parameter that allows this many gets a whole row

local function heading(column, title, note)
  local box = ui.take(column, 18)
  ui.text(title, box, "text", 0, "bold")
  local width = ui.width(title, "bold") + 8
  if note and width < box.w - 20 then
    ui.text(note, { x = box.x + width, y = box.y, w = box.w - width, h = box.h }, "dim")
  end
end

local function button(label, help, owner, method, argument)
  return { label = label, help = help, run = function() owner[method](owner, argument) end }
end

local function with(base, more)
  for name, value in pairs(more) do
    base[name] = value
  end
  return base
end

local function own_field(owner, name, label, kind, help)
  return { name = name, owner = owner, parameter = { label = label, kind = kind, help = help } }
end

-- Drawn even with no result, so that nothing moves under the mouse when one comes.
local function take_buttons(column, app, result)
  local chooser, takes = app.chooser, { not result and { label = "No takes yet", disabled = true } or nil }
  for index = result and result.original and 0 or 1, result and #result.takes or 0 do
    local label, help = tostring(index), "Show this take. The arrow keys step through them."
    if index == 0 then label, help = "Original", "Go back to what was there before." end
    takes[#takes + 1] = with(button(label, help, chooser, "show", index), { on = index == result.shown })
  end
  ui.buttons(column, takes)
  local record = result and result.takes[result.shown]
  local function action(label, help, method, enabled)
    return with(button(label, help, chooser, method), { disabled = not enabled })
  end
  local has_ports = app.connection:has_ports()
  ui.buttons(column, {
    action(transport.is_playing() and "Pause" or "Listen", "Play from just before the change.", "listen", result),
    action("To port", "Have the server play this take on its MIDI port.", "play_on_port", record and has_ports),
    action("Keep", "Remove the other new takes. The original stays.", "keep", record),
    action("Discard", "Remove all of these takes.", "discard", result),
  })
  ui.paragraph(column, record and record.summary or result and "As it was before these takes" or "", "dim")
end

function cards.clip(column, app, selected, roll_height)
  local analysis = app.chooser.analysis
  if not selected then
    heading(column, "No item selected")
    ui.paragraph(column, "Select a MIDI item to work on it. With none, new music goes to the selected track.", "dim")
  else
    local read, result = selected.clip, selected.result
    local note = ("%d bars from bar %d · %s · %.4g bpm"):format(
      #selected.lines - 1,
      bars.number(selected.lines[1]),
      bars.signature(read.origin),
      bars.tempo(read.origin)
    )
    heading(column, editing.track_name(read.track), note)
    local playhead = transport.is_playing() and transport.position() or nil
    if roll.draw(ui.take(column, roll_height), read, selected.lines, playhead, "Drag across the bars to rewrite.") then
      for _, owner in ipairs({ "evolve", app.connection.description and app.chooser:operation().name }) do
        if settings.get(owner, "gap") ~= "" then settings.set(owner, "gap", "") end
      end
    end
    take_buttons(column, app, result)
  end
  if analysis and (not analysis.guid or selected and analysis.guid == selected.clip.guid) then
    ui.paragraph(column, analysis.text, "text")
  end
end

-- The fields of an operation or control, with what REAPER would fill in as their hints.
local function fields_of(app, name, selected, only_owner)
  local hints = selected and {
    gap = bars.time_selection() and "selected",
    key = asking.key(selected.take),
    drums = selected.clip.channel == DRUM_CHANNEL and "1" or nil,
  }
  local list = {}
  for _, control in ipairs(asking.controls(app.connection.description, name)) do
    local parameter = control.parameter
    if asking.has_field(control) and (not only_owner or control.owner == only_owner) then
      local wide = parameter.kind == "text" and parameter.high >= PROSE_CHARACTERS
      list[#list + 1] = with(control, { hint = hints and hints[control.name], wide = wide })
    end
  end
  return list
end

-- The operation's main fields in their order, and then the rest. One that is in force is never folded away.
local function unfolded(list, operation)
  local visible = {}
  for _, name in ipairs(operation.main) do
    visible[#visible + 1] = find(list, name)
  end
  for _, field in ipairs(list) do
    local is_wanted = settings.is_changed(field.owner, field.name) or settings.is_on("setup", "more")
    if is_wanted and not find(visible, field.name) then visible[#visible + 1] = field end
  end
  return visible
end

function cards.generate(column, app, selected)
  local description, chooser, chips = app.connection.description, app.chooser, {}
  local operation = chooser:operation()
  for index, other in ipairs(description.operations) do
    local function choose() settings.set("panel", "operation", other.name) end
    chips[index] = { label = other.title, help = other.help .. ".", on = other == operation, run = choose }
  end
  local list = fields_of(app, operation.name, selected)
  if find(description.parameters[operation.name], "lock") then
    list[#list + 1] = own_field("panel", "lock", "Lock notes", "flag", "The notes selected in the MIDI editor stay")
  end
  list[#list + 1] = own_field("panel", "key snap", "Key snap", "flag", "Keep to the MIDI editor's key while it snaps")
  list[#list + 1] = own_field("panel", "context", "Hear others", "flag", "Fit in with the other selected tracks")
  list[#list + 1] = find(asking.controls(description, "evolve"), "capture")
  list = unfolded(list, operation)

  ui.buttons(column, chips)
  if list[1].wide then
    fields.grid(column, { table.remove(list, 1) })
  else
    ui.text(operation.help .. ".", ui.take(column, ui.ROW), "dim")
  end
  local is_captured = operation.clip ~= "context" and settings.get("common", "capture") ~= ""
  local go = button("Generate" .. (is_captured and " from what was played" or ""), "Or Enter.", chooser, "generate")
  local cancel = next(chooser.pending) and button("Cancel", "Drop what is being made.", chooser, "cancel")
  ui.buttons(column, { with(go, { primary = true }), cancel })
  fields.grid(column, list)
end

local function port_fields(column)
  local help = "An existing port, such as loopMIDI's on Windows, for the next Start server"
  local function port(name) return own_field("setup", name, name, "text", help) end
  fields.grid(column, { port("MIDI out"), port("MIDI in") })
end

function cards.live(column, app, selected)
  local live, status = app.live, app.connection.status
  heading(column, "Playing live", live.loop and "The loop is evolving" or "Played on the server's MIDI port")
  if not app.connection:has_ports() then
    if status then ui.paragraph(column, status.midi, "dim") end
    return port_fields(column)
  end
  local function on_change(control) live:on_change(control) end
  local idle = { disabled = not live.loop }
  ui.buttons(column, {
    with(button("Evolve", "Loop the clip, and keep rewriting it.", live, "evolve"), { on = live.loop ~= nil }),
    with(button("Reset", "Go back to the original at the next pass.", live, "original"), idle),
    with(button("Keep loop", "Add what is playing as a new take.", live, "keep_loop"), idle),
    button("Stop", "Stop all that the server plays.", live, "stop", "stop"),
    button("Panic", "Stop, and end every note on every channel.", live, "stop", "panic"),
  })
  fields.grid(column, fields_of(app, "evolve", selected, "evolve"), on_change)
  local respond = button("Call and response", "Answer what is played into `in`.", live, "respond", not live.responding)
  ui.buttons(column, {
    with(respond, { on = live.responding }),
    with(button("Keep answer", "While an answer is playing, add it as a new item.", live, "keep_answer"), {
      disabled = not live.responding,
    }),
    button("Wire track", "Make the selected track, or a new one, listen to the server.", live, "wire"),
  })
  local list = fields_of(app, "respond", selected, "respond")
  list[#list + 1] = { name = installed.latency.name, owner = "setup", parameter = installed.latency }
  fields.grid(column, list, function(control)
    if control.owner == "setup" then app:send_latency("0") else on_change(control) end
  end)
end

return cards

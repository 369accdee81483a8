-- The panel's three cards. Each fills a column; `selected` is from shown.read().
local asking = require("asking")
local bars = require("bars")
local editing = require("editing")
local fields = require("fields")
local installed = require("installed")
local roll = require("roll")
local selection = require("selection")
local settings = require("settings")
local transport = require("transport")
local ui = require("ui")

local cards = {}

local PROSE_CHARACTERS = 5000 -- a text parameter that allows this many gets a whole row
local SELDOM_USED = {
  low = 1, high = 1, style = 1, drums = 1, roles = 1, channel = 1, port = 1, quantize = 1, latency = 1,
  chords = 1, genre = 1, energy = 1, fill = 1, playing = 1, colour = 1, swing = 1, octave = 1, prompt = 1,
}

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

local function own_field(owner, name, kind, help)
  return { name = name, owner = owner, parameter = { kind = kind, help = help } }
end

-- Drawn even with no result, so that nothing moves under the mouse when one comes.
local function take_buttons(column, app, result)
  local studio, takes = app.studio, { not result and { label = "No takes yet", disabled = true } or nil }
  for index = result and result.original and 0 or 1, result and #result.takes or 0 do
    local label, help = tostring(index), "Show this take. The arrow keys step through them."
    if index == 0 then label, help = "Original", "Go back to what was there before." end
    takes[#takes + 1] = with(button(label, help, studio, "show", index), { on = index == result.shown })
  end
  ui.buttons(column, takes)
  local record = result and result.takes[result.shown]
  local function action(label, help, method, enabled)
    return with(button(label, help, studio, method), { disabled = not enabled })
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
  local analysis = app.studio.analysis
  if not selected then
    heading(column, "No item selected")
    ui.paragraph(column, "Select a MIDI item to work on it. With none, new music goes to the selected track.", "dim")
  else
    local read, result = selected.clip, selected.result
    local note = ("%d bars from bar %d · %s · %.4g bpm"):format(
      #selected.lines - 1,
      bars.number(read.origin),
      bars.signature(read.origin),
      bars.tempo(read.origin)
    )
    heading(column, editing.track_name(read.track), note)
    local playhead = transport.is_playing() and transport.position() or nil
    if roll.draw(ui.take(column, roll_height), read, selected.lines, playhead, "Drag across the bars to rewrite.") then
      for _, owner in ipairs({ "evolve", app.connection.description and app.studio:operation().name }) do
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
  local hints = selected
    and { gap = asking.gap(selected.clip), key = asking.key(selected.take), drums = selected.clip.drums and "1" or nil }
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

-- A field that is in force is never folded away.
local function grid(column, list, on_change)
  local visible = {}
  for _, field in ipairs(list) do
    local in_force = field.hint or settings.is_changed(field.owner, field.name)
    if in_force or not SELDOM_USED[field.name] or field.owner == "compose" or settings.is_on("setup", "more") then visible[#visible + 1] = field end
  end
  fields.grid(column, visible, on_change)
end

function cards.generate(column, app, selected)
  local description, studio, chips = app.connection.description, app.studio, {}
  local operation = studio:operation()
  heading(column, "Generate", operation.help)
  for index, other in ipairs(description.operations) do
    local function choose() settings.set("panel", "operation", other.name) end
    chips[index] = { label = other.name, help = other.help .. ".", on = other == operation, run = choose }
  end
  ui.buttons(column, chips)

  local capture = operation.clip ~= "context" and settings.get("common", "capture") or ""
  local label = operation.name:gsub("^.", string.upper) .. (capture ~= "" and " what was last played" or "")
  local go = with(button(label, "Or press Enter.", studio, "generate"), { primary = true })
  ui.buttons(column, { go, next(studio.pending) and button("Cancel", "Drop what is being made.", studio, "cancel") })

  local list = fields_of(app, operation.name, selected)
  if asking.find(description.parameters[operation.name], "lock") then
    list[#list + 1] = own_field("panel", "lock", "flag", "The notes selected in the MIDI editor stay as they are")
  end
  list[#list + 1] = own_field("panel", "key snap", "flag", "While the MIDI editor's key snap is on, keep to its key")
  local others = #selection.other_tracks(selected and selected.clip.track or reaper.GetSelectedTrack(0, 0))
  local help = ("Fit the music to the other selected tracks (%d now)"):format(others)
  list[#list + 1] = own_field("panel", "context", "flag", help)
  if capture ~= "" then list[#list + 1] = asking.find(asking.controls(description, "evolve"), "capture") end
  grid(column, list)
end

local function port_fields(column)
  local help = "An existing port, such as loopMIDI's on Windows, for the next Start server"
  fields.grid(column, { own_field("setup", "MIDI out", "text", help), own_field("setup", "MIDI in", "text", help) })
end

function cards.live(column, app, selected)
  local live, status = app.live, app.connection.status
  heading(column, "Live", live.loop and "The loop is evolving" or "Played on the server's MIDI port")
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
  local list = fields_of(app, "evolve", selected, "evolve")
  list[#list + 1] = asking.find(asking.controls(app.connection.description, "evolve"), "capture")
  grid(column, list, on_change)
  local respond = button("Call and response", "Answer what is played into `in`.", live, "respond", not live.responding)
  ui.buttons(column, {
    with(respond, { on = live.responding }),
    with(button("Keep answer", "While an answer is playing, add it as a new item.", live, "keep_answer"), {
      disabled = not live.responding,
    }),
    button("Wire track", "Make the selected track, or a new one, listen to the server.", live, "wire"),
  })
  list = fields_of(app, "respond", selected, "respond")
  list[#list + 1] = { name = installed.latency.name, owner = "setup", parameter = installed.latency }
  grid(column, list, function(control)
    if control.owner == "setup" then app:send_latency("0") else on_change(control) end
  end)
end

return cards

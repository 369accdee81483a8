-- The editor actions. This program returns a function that carries out one of them by name.
local clip = require("clip")
local description = require("description")
local dialogs = require("dialogs")
local regions = require("regions")
local review = require("review")
local selection = require("selection")
local server = require("server")
local settings = require("settings")
local timeline = require("timeline")

-- All of Ardour's actions share one interpreter, so a global lasts from one to the next.
motifbridge_memory = motifbridge_memory or { answers = {} }
local memory = motifbridge_memory

local FIRST_ANSWERS = { takes = 4 }

local commands = {}

local function open_review()
  return review.current(memory) or error("There are no takes yet. Select a MIDI region, and run an operation.", 0)
end

-- The ring of takes includes the original.
local function step(by)
  local takes = open_review()
  takes:show((takes:shown() + by) % (#takes.takes + 1))
end

function commands.next_take() step(1) end

function commands.previous_take() step(-1) end

function commands.audition()
  local from, to = open_review():audition_extent()
  Session:request_bounded_roll(timeline.position(from):samples(), timeline.position(to):samples())
end

local function is_routed(port)
  for _, track in ipairs(regions.midi_tracks(Session:get_tracks())) do
    local input = track:input():midi(0)
    if not input:isnil() and input:connected_to(port) then return true end
  end
end

function commands.play()
  local takes = open_review()
  if takes:shown() == 0 then error("The original is in place. Put a take in place first.", 0) end
  local outcome = server.ask("play", { request = takes.id, take = takes:shown(), context = true })
  local port = outcome and outcome.done.ports:match("[^,]+")
  if port and not memory.told_of_port and not is_routed(port) then
    memory.told_of_port = true
    dialogs.tell(("The notes went to the MIDI port %s. To hear them, choose it as a MIDI track's input, "
      .. "and switch that track's monitoring to In."):format(port))
  end
end

function commands.stop() server.ask("stop") end

function commands.keep()
  open_review()
  memory.review = nil
end

function commands.original()
  local takes, target = review.current(memory), selection.read().targets[1]
  local id = target and target.region and regions.id(target.region)
  if takes and (not id or takes.made[id] or id == takes.clip.region_id) then return takes:show(0) end
  if not id then error("Select the take whose original you want back.", 0) end
  review.uncover(target.track, target.region)
end

function commands.takes()
  local takes = open_review()
  local steps = { commands.audition, commands.keep, commands.play }
  while review.current(memory) do
    local number, chosen = dialogs.takes(takes.takes, takes:shown(), { "Audition", "Keep", "Play on the MIDI port" })
    if not number then return end
    if number ~= takes:shown() then takes:show(number) end
    steps[chosen]()
  end
end

function commands.status()
  local outcome = server.ask("status")
  if not outcome then return end
  local status = outcome.done
  local midi = status.ports ~= "" and "MIDI ports: " .. status.ports or status.midi
  local answers = ("Motifbridge %s answers on port %d, using %s."):format(status.version, settings.port, status.device)
  dialogs.tell(answers .. "\n" .. midi)
end

local function chosen_target(targets)
  if #targets == 0 then error("Select a MIDI region, or a range of bars on a MIDI track.", 0) end
  if #targets == 1 then return targets[1] end
  local titles = {}
  for index, target in ipairs(targets) do
    titles[index] = target.track:name() .. ": " .. (target.region and target.region:name() or "empty bars")
  end
  return targets[dialogs.choose("Work on (other tracks are context)", titles, 1)]
end

-- The operation's row and all its parameters, from the server's own table.
local function described(name)
  local outcome = server.ask("describe")
  if not outcome then return end
  local rows = description.read(outcome)
  for _, operation in ipairs(rows.operations) do
    if operation.name == name then
      local parameters, common = rows.parameters[name], rows.parameters.common
      table.move(common, 1, #common, #parameters + 1, parameters)
      for _, parameter in ipairs(parameters) do
        operation.has_gap = operation.has_gap or parameter.name == "gap"
      end
      return operation, parameters
    end
  end
  error(("This server has no %s. Run `motifbridge install ardour` again."):format(name), 0)
end

-- Last time's answers, except where the selection has something to say. What it said is not remembered.
local function ask_controls(operation, parameters, music)
  local start, suggested = {}, music:suggestions(operation)
  for _, layer in ipairs({ FIRST_ANSWERS, memory.answers[operation.name] or {}, suggested }) do
    for name, value in pairs(layer) do
      start[name] = value
    end
  end
  local about = ("Working on %s. Its bar 1 is Ardour's bar %d."):format(music.name, music.first_bar)
  local values = dialogs.controls(operation, parameters, about, start)
  if not values then return end
  memory.answers[operation.name] = {}
  for name, value in pairs(values) do
    if suggested[name] == nil and name ~= "lock" then memory.answers[operation.name][name] = value end
  end
  return values
end

local function operate(name)
  local operation, parameters = described(name)
  local selected = selection.read()
  local target = operation and chosen_target(selected.targets)
  if not target then return end
  local music = clip.read(target, selected.range, operation.has_gap)
  local values = ask_controls(operation, parameters, music)
  if not values then return end
  local outcome, id = server.ask(name, values, music:complete(operation, values, selected.tracks))
  if not outcome then return end
  if not next(outcome.takes[1].parts) then return dialogs.tell(dialogs.summary(outcome.takes[1])) end
  review.open(memory, music, id, outcome.takes):show(1)
  commands.takes()
end

local function run(command)
  if commands[command] then return commands[command]() end
  operate(command)
end

function commands.menu()
  local titles = {}
  for index, item in ipairs(settings.menu) do
    titles[index] = item.title
  end
  local chosen = dialogs.choose("Do", titles, memory.chosen or 1)
  if not chosen then return end
  memory.chosen = chosen
  run(settings.menu[chosen].command)
end

return run

-- The editor actions. This program returns a function that carries out one of them by name.
local clip = require("clip")
local description = require("description")
local dialogs = require("dialogs")
local regions = require("regions")
local selection = require("selection")
local server = require("server")
local settings = require("settings")
local take_list = require("take_list")
local timeline = require("timeline")

-- All of Ardour's actions share one interpreter, so a global lasts from one to the next.
motifbridge_memory = motifbridge_memory or { answers = {} }
local memory = motifbridge_memory

local FROM_ARDOUR = { length = true, meter = true, tempo = true, parts = true }

local commands = {}

local function current_takes()
  return take_list.current(memory) or error("There are no takes yet. Select a MIDI region, and run an operation.", 0)
end

-- The ring of takes includes the original.
local function step(by)
  local takes = current_takes()
  takes:show((takes:shown() + by) % (#takes.takes + 1))
end

function commands.next_take() step(1) end

function commands.previous_take() step(-1) end

function commands.audition()
  local takes = current_takes()
  local cue = takes.takes[math.max(takes:shown(), 1)].cue
  local from, to = math.max(takes.clip:song_ticks(cue.from), 0), takes.clip:song_ticks(cue.to)
  Session:request_bounded_roll(timeline.position(from):samples(), timeline.position(to):samples())
end

local function is_routed(port)
  for _, track in ipairs(regions.midi_tracks(Session:get_tracks())) do
    local input = track:input():midi(0)
    if not input:isnil() and input:connected_to(port) then return true end
  end
end

function commands.play()
  local takes = current_takes()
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
  current_takes():mark_sections()
  memory.take_list = nil
end

function commands.original()
  local takes, targets = take_list.current(memory), selection.read().targets
  local id = targets[1] and targets[1].region and regions.id(targets[1].region)
  if takes and (not id or takes.made[id] or id == takes.clip.tracks[1].region_id) then return takes:show(0) end
  if not id then error("Select the take whose original you want back.", 0) end
  take_list.uncover(targets)
end

function commands.takes()
  local takes = current_takes()
  local steps = { commands.audition, commands.keep, commands.play }
  local titles = { "Audition", "Keep", "Play on the MIDI port" }
  while take_list.current(memory) do
    local number, chosen = dialogs.takes(takes.takes, takes:shown(), titles, takes.new_tracks)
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

-- The controls in view at first, and the rest. One that is in force is never folded away.
local function controls_of(operation, rows, start)
  local all, main, rest, shown = { table.unpack(rows.parameters[operation.name]) }, {}, {}, {}
  table.move(rows.parameters.common, 1, #rows.parameters.common, #all + 1, all)
  for _, name in ipairs(operation.main) do
    main[#main + 1], shown[name] = description.find(all, name), true
  end
  for _, parameter in ipairs(all) do
    local is_in_force = start[parameter.name] or parameter.name == "takes"
    if not shown[parameter.name] and not FROM_ARDOUR[parameter.name] then
      table.insert(is_in_force and main or rest, parameter)
    end
  end
  return main, rest, all
end

-- Starts from last time's answers. Returns the values that are not the defaults, and the targets to work on.
local function ask_controls(operation, rows, targets)
  local start, places, seen, is_band = memory.answers[operation.name] or { takes = 4 }, {}, {}, #targets > 1
  for index, target in ipairs(targets) do
    places[index] = target.track:name() .. ": " .. (target.region and target.region:name() or "empty bars")
    is_band, seen[target.track:name()] = is_band and not seen[target.track:name()], true -- one region from each track
  end
  if is_band then table.insert(places, 1, ("All %d together"):format(#targets)) end
  local main, rest, all = controls_of(operation, rows, start)
  local answers = dialogs.controls(operation, main, start, places)
  local more = answers and (not answers.more and {} or dialogs.controls(operation, rest, start))
  if not more then return end
  local values, remembered = {}, {}
  for _, parameter in ipairs(all) do
    local name, value = parameter.name, answers[parameter.name] or more[parameter.name]
    if value ~= "" and value ~= parameter.default then values[name], remembered[name] = value, value end
  end
  remembered.lock, memory.answers[operation.name] = nil, remembered
  local only = targets[(answers.place or 1) - (is_band and 1 or 0)]
  return values, only and { only } or targets
end

local function operate(name)
  local outcome, selected = server.ask("describe"), selection.read()
  if not outcome then return end
  local rows = description.read(outcome)
  local operation = description.find(rows.operations, name)
    or error(("This server has no %s. Run `motifbridge install ardour` again."):format(name), 0)
  if #selected.targets == 0 then error("Select a MIDI region, or a range of bars on a MIDI track.", 0) end
  if selected.range and memory.answers[name] then memory.answers[name].gap = nil end
  local values, targets = ask_controls(operation, rows, selected.targets)
  if not values then return end
  local music = clip.read(operation, targets, selected.tracks, selected.range, values)
  local answer, id = server.ask(name, values, music.tracks)
  if not answer then return end
  if #answer.takes[1].parts == 0 then return dialogs.tell(answer.takes[1].about) end
  take_list.open(memory, music, id, answer.takes):show(1)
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

-- Builds sessions and runs the installed scripts, inside a real Ardour with or without its windows.
rig = { messages = {}, shown = {}, answers = {} }

local function beats(ticks) return Temporal.Beats(ticks // 1920, ticks % 1920) end
local function number(value)
  local quarters, rest = value:str():match("(%d+):(%d+)")
  return quarters * 1920 // 1 + rest
end
rig.at = Temporal.timepos_t.from_ticks

function rig.json(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
  elseif type(value) ~= "table" then
    return value == nil and "null" or tostring(value)
  end
  local items, is_list = {}, value[1] ~= nil or next(value) == nil
  for key, item in (is_list and ipairs or pairs)(value) do
    items[#items + 1] = (is_list and "" or rig.json(key) .. ":") .. rig.json(item)
  end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(items, ","))
end

function rig.track(name)
  local route = Session:route_by_name(name)
  if not route:isnil() then return route:to_track() end
  local midi = ARDOUR.ChanCount(ARDOUR.DataType("midi"), 1)
  return Session:new_midi_track(midi, midi, false, ARDOUR.PluginInfo(), nil, nil, 1, name,
    ARDOUR.PresentationInfo.max_order, ARDOUR.TrackMode.Normal, false):front()
end

function rig.region(track, name)
  for _, region in ipairs(rig.track(track):playlist():region_list():table()) do
    if region:name() == name then return region end
  end
  error("no region " .. name)
end

-- A note is { pitch, start, length, velocity, channel } in Ardour's ticks, from the start of the region's source.
function rig.add_notes(region, notes)
  local model = region:to_midiregion():model()
  local command = model:new_note_diff_command("by the user")
  for _, n in ipairs(notes) do
    command:add(ARDOUR.LuaAPI.new_noteptr(n[5], beats(n[2]), beats(n[3]), n[1], n[4]))
  end
  model:apply_diff_command_as_commit(Session, command)
end

function rig.add_region(name, at, length, notes, trimmed)
  local track = rig.track(name)
  local region = track:bounce_range(0, 64, ARDOUR.InterThreadInfo(), ARDOUR.LuaAPI.nil_proc(), false, name)
  region = ARDOUR.RegionFactory.clone_region(region, true, false)
  region:set_length(Temporal.timecnt_t.from_ticks(length))
  rig.add_notes(region, notes)
  track:playlist():add_region(region, rig.at(at), 1, false)
  region = track:playlist():region_list():table()[1]
  region:set_name(name)
  region:set_start(rig.at(trimmed or 0))
end

local function sustain(region, create)
  return region:to_midiregion():control(Evoral.Parameter(ARDOUR.AutomationType.MidiCCAutomation, 0, 64), create)
end

function rig.add_pedal(track, events)
  for _, event in ipairs(events) do
    sustain(rig.region(track, track), true):list():add(rig.at(event[1]), event[2], false, false)
  end
end

function rig.pedal(region)
  local found, control = {}, sustain(region, false)
  for index, event in ipairs(control:isnil() and {} or control:list():events():table()) do
    found[index] = { event.when:ticks(), event.value }
  end
  return found
end

function rig.track_names()
  local names = {}
  for index, route in ipairs(Session:get_tracks():table()) do names[index] = route:name() end
  return names
end

function rig.markers()
  local found = {}
  for _, location in ipairs(Session:locations():list():table()) do
    if location:is_range_marker() then table.insert(found, { location:start():ticks(), location:name() }) end
  end
  return found
end

-- What each region of a track holds between its edges, on the timeline.
function rig.regions(track)
  local found = {}
  for _, region in ipairs(rig.track(track):playlist():region_list():table()) do
    local notes, from, start = {}, region:position():ticks(), region:start():ticks()
    local to = from + region:length():ticks()
    for _, note in ipairs(ARDOUR.LuaAPI.note_list(region:to_midiregion():model()):table()) do
      local at = from - start + math.tointeger(number(note:time()))
      local length = math.min(math.tointeger(number(note:length())), to - at)
      local row = { note:note(), at, length, note:velocity(), note:channel() }
      if from <= at and at < to then table.insert(notes, row) end
    end
    local file = region:source(0):to_filesource():path()
    table.insert(found, {
      name = region:name(), muted = region:muted(), from = from, to = to, notes = notes, file = file,
      pedal = rig.pedal(region),
    })
  end
  return found
end

function rig.change_map(change)
  local map = Temporal.TempoMap.write_copy()
  change(map)
  Temporal.TempoMap.update(map)
end

-- Ardour dumps a script's factory and loads it again, which would lose any local from outside it.
function rig.instance(script)
  local file = assert(io.open(ARDOUR.user_config_directory(-1) .. "/scripts/" .. script .. ".lua"))
  local scope = setmetatable({ ardour = function() end }, { __index = _G })
  assert(load(file:read("a"), script, "t", scope))()
  file:close()
  return load(string.dump(scope.factory, true))()
end

local function default_of(widget)
  if widget.type == "dropdown" then return assert(widget.values[widget.default], "no default for " .. widget.key) end
  local kind = assert(({ entry = "string", number = "number", checkbox = "boolean" })[widget.type], widget.type)
  assert(type(widget.default) == kind, widget.key .. " needs a " .. kind)
  return widget.default
end

-- Stands for the user: each dialog is answered from `rig.answers`, and cancelled once those run out.
local function fill_in(title, widgets)
  local given, result, labels = table.remove(rig.answers, 1), {}, {}
  for _, widget in ipairs(widgets) do
    assert(type(widget.title) == "string")
    if widget.type == "label" then labels[#labels + 1] = widget.title else result[widget.key] = default_of(widget) end
  end
  table.insert(rig.shown, { title = title, widgets = widgets, defaults = result, text = table.concat(labels, "\n") })
  if not given then return nil end
  local answered = {}
  for key, value in pairs(result) do answered[key] = value end
  local folded = {}
  for key, value in pairs(given) do
    assert(result[key] ~= nil or result.more ~= nil, "the dialog has no " .. key)
    if result[key] == nil then folded[key], answered.more = value, true else answered[key] = value end
  end
  if answered.more then table.insert(rig.answers, 1, folded) return answered end
  if rig.on_ok then rig.on_ok() end
  return answered
end

rig.dialogs = {
  MessageType = { Info = 0, Warning = 1 },
  ButtonType = { Close = 1 },
  Dialog = function(title, widgets) return { run = function() return fill_in(title, widgets) end } end,
  Message = function(_, text) return { run = function() table.insert(rig.messages, text) end } end,
  ProgressWindow = function()
    local function progress(_, fraction, text)
      assert(type(fraction) == "number" and type(text) == "string")
      return rig.meanwhile and rig.meanwhile() or false
    end
    return { done = function() end, progress = progress }
  end,
}

function rig.act(script, answers)
  rig.messages, rig.shown, rig.answers, LuaDialog = {}, {}, answers, rig.dialogs
  rig.instance(script)()
  rig.on_ok, rig.meanwhile = nil, nil
  return { messages = rig.messages, dialogs = rig.shown }
end

local function list_of(items)
  return function() return { table = function() return items end } end
end

-- Without its windows Ardour has no editor, so this stands for its selection. It cannot undo.
function rig.select(regions, tracks, ranges)
  local found, routes = {}, {}
  for index, named in ipairs(regions) do found[index] = rig.region(named[1], named[2]) end
  for index, name in ipairs(tracks) do routes[index] = Session:route_by_name(name) end
  local selected = {
    regions = { regionlist = list_of(found) },
    tracks = { routelist = list_of(routes) },
    time = {
      size = function() return #ranges end,
      empty = function() return #ranges == 0 end,
      start_time = function() return rig.at(ranges[1][1]) end,
      end_time = function() return rig.at(ranges[#ranges][2]) end,
    },
  }
  local function nothing() end
  Editor = { get_selection = function() return selected end, undo = nothing, regionview_from_region = nothing }
  ArdourUI = { SelectionList = nothing }
end

-- Runs the chunk that waits in a folder, if there is one, and leaves its result there.
function rig.serve(folder)
  local file = io.open(folder .. "/chunk")
  if not file then return end
  local source = file:read("a")
  file:close()
  os.remove(folder .. "/chunk")
  local ok, value = pcall(function() return assert(load(source))() end)
  file = io.open(folder .. "/draft", "w")
  file:write(rig.json({ ok = ok, value = value }))
  file:close()
  os.rename(folder .. "/draft", folder .. "/result")
end

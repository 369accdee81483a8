-- The takes of the last request. The one in place is new regions, over the originals, which are muted and unchanged.
local drafts = require("drafts")
local regions = require("regions")
local selection = require("selection")
local timeline = require("timeline")

local take_list = {}
take_list.__index = take_list

-- `memory` is shared by all our actions. Takes of the same original still give way to each other.
function take_list.open(memory, clip, request_id, takes)
  local last, made, first = take_list.current(memory), {}, clip.tracks[1].region_id
  local is_again = last and first and last.clip.tracks[1].region_id == first
  for id, entry in pairs(is_again and last.made or {}) do
    if entry.original or last.clip.operation.name == clip.operation.name then made[id] = entry end
  end
  memory.take_list = { session = Session:path(), clip = clip, id = request_id, takes = takes, made = made }
  return setmetatable(memory.take_list, take_list)
end

function take_list.current(memory)
  return memory.take_list and memory.take_list.session == Session:path() and memory.take_list or nil
end

-- Ours that sound now, as { track, region, entry }. They are read from the tracks, so undo and redo are followed.
function take_list:sounding()
  local found = {}
  for _, track in ipairs(regions.midi_tracks(Session:get_tracks())) do
    for _, region in ipairs(regions.on(track)) do
      local entry = not region:muted() and self.made[regions.id(region)]
      if entry then found[#found + 1] = { track = track, region = region, entry = entry } end
    end
  end
  return found
end

-- The number of the take in place, or 0 for the original.
function take_list:shown()
  local first = self:sounding()[1]
  return first and first.entry.number or 0
end

local function recorded(object, change)
  object:to_stateful():clear_changes()
  local result = change()
  Session:add_stateful_diff_command(object:to_statefuldestructible())
  return result
end

local function set_muted(region, muted)
  if region and region:muted() ~= muted then recorded(region, function() region:set_muted(muted) end) end
end

local function one_undo_step(name, change)
  Session:begin_reversible_command("Motifbridge: " .. name)
  local ok, problem = pcall(change)
  if not Session:abort_empty_reversible_command() then Session:commit_reversible_command(nil) end
  if not ok then error(problem, 0) end
end

-- Ardour cannot undo making a track, so one of this name is used again wherever it has room.
function take_list:track_for(name, from, to, taken)
  for _, track in ipairs(regions.midi_tracks(Session:get_tracks())) do
    local has_room = track:name():gsub(" ?%d+$", "") == name and not taken[regions.id(track)]
    for _, region in ipairs(has_room and regions.on(track) or {}) do
      has_room = has_room and (self.made[regions.id(region)] or regions.overlap(region, from, to) <= 0)
    end
    if has_room then return track end
  end
  local midi, last = ARDOUR.ChanCount(ARDOUR.DataType("midi"), 1), ARDOUR.PresentationInfo.max_order
  local normal, no_instrument = ARDOUR.TrackMode.Normal, ARDOUR.PluginInfo()
  return Session:new_midi_track(midi, midi, true, no_instrument, nil, nil, 1, name, last, normal, true):front()
end

-- Lists { track, original, drafts } for the parts that change. Nothing is made unless every region is as it was sent.
function take_list:drafted(take)
  local clip, found, taken = self.clip, {}, {}
  for _, sent in ipairs(clip.tracks) do
    local original = sent.chosen and select(2, clip.find(sent))
    if original and regions.fingerprint(original) ~= sent.fingerprint then
      error("A region has been edited or moved since it was sent, so nothing was changed. Ask again.", 0)
    end
  end
  self.new_tracks = {}
  for _, part in ipairs(take.parts) do
    local sent, track, original = clip.tracks[part.track], nil, nil
    if sent then
      track, original = clip.find(sent)
    else
      track = self:track_for(part.name, clip:song_ticks(take.start), clip:song_ticks(part.finish), taken)
      table.insert(self.new_tracks, track:name())
    end
    taken[regions.id(track)] = true
    found[#found + 1] = { track = track, original = original, drafts = drafts.of(take, part, clip, track, original) }
  end
  return found
end

-- Puts all the parts of a take in place, or with 0 the originals.
function take_list:show(number)
  if Session:actively_recording() then error("Stop recording first; nothing was changed.", 0) end
  local parts, in_place, chosen = number > 0 and self:drafted(self.takes[number]) or {}, {}, {}
  one_undo_step(number > 0 and "take " .. number or "original", function()
    for _, ours in ipairs(self:sounding()) do
      local playlist, region = ours.track:playlist(), ours.region
      if regions.fingerprint(region) == ours.entry.fingerprint then
        recorded(playlist, function() playlist:remove_region(region) end)
      else
        set_muted(region, true) -- a take that has been edited is the user's work now
      end
      set_muted(regions.find(ours.track, ours.entry.original), false)
    end
    for _, part in ipairs(parts) do
      local original, track_id = part.original and regions.id(part.original), regions.id(part.track)
      for _, draft in ipairs(part.drafts) do
        local region = recorded(part.track:playlist(), function() return drafts.add(draft, part.track) end)
        local entry = { number = number, fingerprint = regions.fingerprint(region), original = original }
        self.made[regions.id(region)] = entry
        in_place[original or track_id] = in_place[original or track_id] or region
      end
      set_muted(part.original, true)
    end
  end)
  for _, sent in ipairs(self.clip.tracks) do
    local track = sent.chosen and regions.find_track(sent.track_id)
    local region = in_place[sent.region_id or sent.track_id] or track and regions.find(track, sent.region_id)
    chosen[#chosen + 1] = region or nil
  end
  selection.follow(chosen)
end

-- A script's markers cannot be undone, so they wait until the take is kept.
function take_list:mark_sections()
  local take = self.takes[self:shown()]
  for index, marker in ipairs(take and take.markers or {}) do
    local following = take.markers[index + 1] or { tick = take.finish }
    local from, to = self.clip:song_ticks(marker.tick), self.clip:song_ticks(following.tick)
    Session:locations():add_range(timeline.position(from), timeline.position(to)):set_name(marker.name)
  end
end

local function original_under(track, take)
  local original
  for _, region in ipairs(regions.on(track)) do
    local under = region:muted() and region:layer() < take:layer() and regions.extent(region) == regions.extent(take)
    if under and (not original or region:layer() > original:layer()) then original = region end
  end
  return original
end

-- For takes that were kept, even on another day: each one's original is the nearest muted region under it.
function take_list.uncover(targets)
  local has_original = false
  for _, target in ipairs(targets) do
    target.original = target.region and original_under(target.track, target.region)
    has_original = has_original or target.original
  end
  if not has_original then error("No muted original lies under the selected region.", 0) end
  one_undo_step("original", function()
    for _, target in ipairs(targets) do
      local take = target.region
      local is_take = target.original or take and take:name():find(" take %d+$")
      for _, region in ipairs(is_take and regions.on(target.track) or {}) do
        local is_its = region:name() == take:name() .. " voice 2" or region:name() == take:name() .. " lead-in"
        if is_its and regions.overlap(region, regions.extent(take)) >= 0 then set_muted(region, true) end
      end
      set_muted(is_take and take, true)
      set_muted(target.original, false)
    end
  end)
end

return take_list

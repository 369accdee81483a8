-- What is selected in the editor.
local regions = require("regions")
local timeline = require("timeline")

local selection = {}

-- Lua is told only the outer ends of several ranges, and the bars between them were not asked for.
local function selected_range(time)
  if time:size() > 1 then error('Select one range. For several, select the region and type its gap: "3,7-8".', 0) end
  if time:empty() then return end
  return { from = time:start_time():ticks(), to = time:end_time():ticks() }
end

-- The region that the range covers most of. One that it only grazes was not meant.
local function under(range, track)
  local found, most = nil, math.min(timeline.QUARTER, (range.to - range.from) // 2)
  for _, region in ipairs(regions.on(track)) do
    local overlap = regions.overlap(region, range.from, range.to)
    if not region:muted() and overlap > most then found, most = region, overlap end
  end
  return found
end

-- Returns { targets, tracks, range }. A target is what could be worked on: { track, region }, with no region where
-- a range lies on an empty stretch. `tracks` are all the MIDI tracks involved, some perhaps twice.
function selection.read()
  local selected = Editor:get_selection()
  local targets, tracks, range = {}, regions.midi_tracks(selected.tracks:routelist()), selected_range(selected.time)
  for _, region in ipairs(selected.regions:regionlist():table()) do
    local track = regions.track_of(region)
    if track then targets[#targets + 1], tracks[#tracks + 1] = { track = track, region = region }, track end
  end
  for index, track in ipairs(#targets == 0 and range and tracks or {}) do
    targets[index] = { track = track, region = under(range, track) }
  end
  return { targets = targets, tracks = tracks, range = range }
end

-- A range is left selected, so that the same bars can be asked for again.
function selection.follow(chosen)
  if not Editor:get_selection().time:empty() then return end
  local list = ArdourUI.SelectionList()
  for _, region in ipairs(chosen) do
    local view = Editor:regionview_from_region(region)
    if not view then return end
    list:push_back(view)
  end
  if #chosen > 0 then Editor:set_selection(list, ArdourUI.SelectionOp.Set) end
end

return selection

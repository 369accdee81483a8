-- What is selected in the editor.
local regions = require("regions")
local timeline = require("timeline")

local selection = {}

-- Lua is told only the outer ends of several ranges, and the bars between them were not asked for.
local function selected_range(time)
  if time:size() > 1 then error('Select one range. For several, select the region and type its gap: "3,7-8".', 0) end
  if time:empty() then return end
  local first, last = timeline.bars(time:start_time():ticks(), time:end_time():ticks())
  return { first = first, last = last, from = timeline.bar_start(first), to = timeline.bar_start(last + 1) }
end

local function touches(region, range)
  local from, to = regions.extent(region)
  return from < range.to - timeline.SLACK and to > range.from + timeline.SLACK
end

-- Returns { targets, tracks, range }. A target is what could be worked on: { track, region }, with no region where
-- a range lies on an empty stretch. `tracks` are all the MIDI tracks involved, some perhaps twice.
-- The range is rounded to whole bars.
function selection.read()
  local selected = Editor:get_selection()
  local targets, tracks, range = {}, regions.midi_tracks(selected.tracks:routelist()), selected_range(selected.time)
  for _, region in ipairs(selected.regions:regionlist():table()) do
    local track = regions.track_of(region)
    if track then targets[#targets + 1], tracks[#tracks + 1] = { track = track, region = region }, track end
  end
  if #targets == 0 and range then
    for _, track in ipairs(tracks) do
      local before = #targets
      for _, region in ipairs(regions.on(track)) do
        if not region:muted() and touches(region, range) then
          table.insert(targets, { track = track, region = region })
        end
      end
      if #targets == before then table.insert(targets, { track = track }) end
    end
  end
  return { targets = targets, tracks = tracks, range = range }
end

-- A range is left selected, so that the same bars can be asked for again.
function selection.follow(region)
  if not Editor:get_selection().time:empty() then return end
  local view, list = Editor:regionview_from_region(region), ArdourUI.SelectionList()
  if not view then return end
  list:push_back(view)
  Editor:set_selection(list, ArdourUI.SelectionOp.Set)
end

return selection

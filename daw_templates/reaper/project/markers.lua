-- A song's sections, as project markers. `text` is a record's `markers`.
local bars = require("bars")
local reply = require("reply")
local QUARTER = require("request").QUARTER

local markers = {}

local function id_of(marker)
  for index = 0, reaper.CountProjectMarkers(0) - 1 do
    local _, is_region, seconds, _, name, id = reaper.EnumProjectMarkers(index)
    if not is_region and name == marker.name and bars.ticks(bars.qn(seconds)) == marker.tick then return id end
  end
end

-- For a take whose tick 0 is at `origin`. A marker that is there already is the user's, and is left out.
function markers.text(take, origin)
  local words = {}
  for _, marker in ipairs(take.markers) do
    local placed = { name = marker.name, tick = bars.ticks(origin) + marker.tick }
    words[#words + 1] = not id_of(placed) and placed.tick .. " " .. placed.name or nil
  end
  return table.concat(words, ";")
end

function markers.show(text, are_shown)
  for _, marker in ipairs(reply.markers(text or "")) do
    local id, seconds = id_of(marker), bars.seconds(marker.tick / QUARTER)
    if id and not are_shown then reaper.DeleteProjectMarker(0, id, false) end
    if are_shown and not id then reaper.AddProjectMarker(0, false, seconds, 0, marker.name, -1) end
  end
end

return markers

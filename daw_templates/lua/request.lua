-- A request's packets. A note is { pitch, start, duration, velocity }, by name, at 960 ticks to the quarter note.
local osc = require("osc")

local request = { QUARTER = 960 }

local NOTES_PER_CHUNK = 48

local function add_chunks(packets, id, part, notes)
  for first = 1, #notes, NOTES_PER_CHUNK do
    local arguments = { id, #packets, 0, part }
    for index = first, math.min(first + NOTES_PER_CHUNK - 1, #notes) do
      local note = notes[index]
      table.move({ note.pitch, note.start, note.duration, note.velocity }, 1, 4, #arguments + 1, arguments)
    end
    packets[#packets + 1] = osc.encode("/notes", arguments)
  end
end

-- `parts` is a list of lists of notes: the clip, then any context. Empty text in `values` means not given.
function request.packets(id, name, values, parts)
  local packets, names = {}, {}
  for index, notes in ipairs(parts or {}) do
    add_chunks(packets, id, index - 1, notes)
  end
  local arguments = #packets > 0 and { id, "chunks", #packets } or { id }
  for key, value in pairs(values or {}) do
    if value ~= "" then names[#names + 1] = key end
  end
  table.sort(names)
  for _, key in ipairs(names) do
    table.move({ key, values[key] }, 1, 2, #arguments + 1, arguments)
  end
  packets[#packets + 1] = osc.encode("/" .. name, arguments)
  return packets
end

return request

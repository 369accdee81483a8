-- A request's packets. A note is { pitch, start, duration, velocity }, by name, at 960 ticks to the quarter note.
local osc = require("osc")

local request = { QUARTER = 960, DRUM_CHANNEL = 9, PEDAL = 128 } -- a press of the pedal is a note of that pitch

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

-- The channel that most of the notes are on, or nil if there are none.
function request.usual_channel(notes)
  local counts, usual = {}, nil
  for _, note in ipairs(notes) do
    counts[note.channel] = (counts[note.channel] or 0) + 1
    if not usual or counts[note.channel] > counts[usual] then usual = note.channel end
  end
  return usual
end

-- For a part's new notes. `own` is its track's usual channel, which holds while the part is made from that track.
function request.channel_for(part, own, is_read)
  if own and is_read then return own end
  return part.role == "drums" and request.DRUM_CHANNEL or own ~= request.DRUM_CHANNEL and own or 0
end

-- `tracks` lists { name, chosen, start, finish, notes, channel }. Empty text in `values` means not given.
function request.packets(id, name, values, tracks)
  local packets, names, entries = {}, {}, {}
  for index, track in ipairs(tracks or {}) do
    local use = (track.chosen and "chosen" or "context") .. (track.channel == request.DRUM_CHANNEL and " drums" or "")
    entries[index] = ("%s %d %d %s"):format(use, track.start or 0, track.finish or 0, (track.name:gsub(";", ",")))
    add_chunks(packets, id, index - 1, track.notes)
  end
  local arguments = tracks and { id, "chunks", #packets, "tracks", table.concat(entries, ";") } or { id }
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

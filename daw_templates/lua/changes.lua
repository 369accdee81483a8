-- Finds, among a DAW's own notes, those that a take's part removes.
local changes = {}

local ROUNDING = 8

local function identity(note)
  return ("%d %d %d %d"):format(note.pitch, note.start, note.duration, note.velocity)
end

-- In a copy at another rate or resolution, a note may have moved by a tick or two.
local function rounded(note, sent, taken)
  for _, own in ipairs(sent) do
    local is_alike = own.pitch == note.pitch and own.velocity == note.velocity and not taken[own]
    if is_alike and math.abs(own.start - note.start) <= ROUNDING then return own end
  end
end

-- Returns the tables of `sent` to remove. An added note that only nudges one of them gets that one as its `was`.
function changes.removed(part, sent)
  local alike, found, taken = {}, {}, {}
  for _, note in ipairs(sent) do
    alike[identity(note)] = alike[identity(note)] or {}
    table.insert(alike[identity(note)], note)
  end
  for index, note in ipairs(part.removed) do
    local own, added = table.remove(alike[identity(note)] or {}) or rounded(note, sent, taken), part.added[index]
    if own then found[#found + 1], taken[own] = own, true end
    if added and added.pitch == note.pitch then added.was = own end
  end
  return found
end

return changes

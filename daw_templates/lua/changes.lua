-- What a take does to a clip. Notes that it holds unchanged are left alone, so that their expression survives.
local changes = {}

function changes.covers(take, note)
  for _, span in ipairs(take.spans) do
    if span.start <= note.start and note.start < span.finish then return true end
  end
  return false
end

local function identity(note)
  return ("%d %d %d %d"):format(note.pitch, note.start, note.duration, note.velocity)
end

-- `sent` is the part as it was sent. Returns those of its notes to remove (the same tables), and the notes to add.
function changes.of(take, sent, part)
  local written = take.parts[part or 0]
  local removed, added, unmatched = {}, {}, {}
  if not written then return removed, added end
  for _, note in ipairs(written) do
    unmatched[identity(note)] = (unmatched[identity(note)] or 0) + 1
  end
  local function match(note)
    local count = unmatched[identity(note)] or 0
    unmatched[identity(note)] = math.max(count - 1, 0)
    return count > 0
  end
  for _, note in ipairs(sent) do
    if changes.covers(take, note) and not match(note) then removed[#removed + 1] = note end
  end
  for _, note in ipairs(written) do
    if match(note) then added[#added + 1] = note end
  end
  return removed, added
end

return changes

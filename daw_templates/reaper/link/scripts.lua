-- The scripts installed beside this one. A copied file is not an action until it is registered.
local scripts = { MAIN = 0, MIDI_EDITOR = 32060 }

local folder = select(2, reaper.get_action_context()):match("^.*[/\\]")

-- The script's command id, or nil. Ids differ between runs of REAPER, so it is the name that is remembered.
function scripts.register(file, section)
  local key = ("action_%d_%s"):format(section, (file:gsub("%W", "")))
  local name = reaper.GetExtState("motifbridge", key)
  local id = name ~= "" and reaper.NamedCommandLookup(name) or 0
  if id ~= 0 then return id end
  id = reaper.AddRemoveReaScript(true, section, folder .. file, true)
  if id == 0 then return nil end
  name = reaper.ReverseNamedCommandLookup(id)
  if name then reaper.SetExtState("motifbridge", key, "_" .. name, true) end
  return id
end

-- False if the file is missing.
function scripts.run(file)
  local id = scripts.register(file, scripts.MAIN)
  if id then reaper.Main_OnCommand(id, 0) end
  return id ~= nil
end

return scripts

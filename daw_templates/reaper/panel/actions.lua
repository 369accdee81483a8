-- One-key actions. Each is a small script that leaves a command for the panel, and opens the panel if need be.
local scripts = require("scripts")

local actions = {}

local SECTION = "motifbridge"

function actions.send(command, panel_file)
  reaper.SetExtState(SECTION, "commands", reaper.GetExtState(SECTION, "commands") .. command .. ";", false)
  if not reaper.HasExtState(SECTION, "open") and not scripts.run(panel_file) then
    reaper.DeleteExtState(SECTION, "commands", false)
    reaper.ShowMessageBox("The panel's script is missing. Run `motifbridge install reaper` again.", "Motifbridge", 0)
  end
  reaper.defer(function() end) -- a script that defers leaves no undo point of its own
end

function actions.open(files)
  reaper.SetExtState(SECTION, "open", "1", false)
  for _, file in ipairs(files) do
    scripts.register(file, scripts.MAIN)
    scripts.register(file, scripts.MIDI_EDITOR)
  end
end

-- Iterates over the commands left since the last call.
function actions.received()
  local commands = reaper.GetExtState(SECTION, "commands")
  if commands ~= "" then reaper.DeleteExtState(SECTION, "commands", false) end
  return commands:gmatch("[^;]+")
end

function actions.close()
  reaper.DeleteExtState(SECTION, "open", false)
  reaper.DeleteExtState(SECTION, "commands", false)
end

return actions

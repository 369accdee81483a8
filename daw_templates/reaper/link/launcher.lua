-- Starts the server with the Python that installed this template. It then runs on its own, beyond REAPER's end.
local installed = require("installed")

local launcher = {}

local NO_WAIT, NO_WAIT_MINIMISED = -1, -2

-- ExecProcess splits its line at spaces outside double quotes, and has no way to escape one.
local function quoted(text)
  if text:find('["%c]') or text:find("\\$") then
    error(("The server cannot be started with %s: remove its quote or final backslash."):format(text), 0)
  end
  return '"' .. text .. '"'
end

-- `ports` maps "midi-out" and "midi-in" to the names of existing MIDI ports, or to "".
function launcher.command(ports)
  local words = { quoted(installed.python), "-P -m motifbridge serve --port", installed.port }
  for _, option in ipairs({ "midi-out", "midi-in" }) do
    if ports[option] ~= "" then words[#words + 1] = quoted(("--%s=%s"):format(option, ports[option])) end
  end
  return table.concat(words, " ")
end

function launcher.start(ports)
  local mode = reaper.GetOS():find("^Win") and NO_WAIT_MINIMISED or NO_WAIT
  if not reaper.ExecProcess(launcher.command(ports), mode) then
    error(("%s did not run. Run `motifbridge install reaper` again."):format(installed.python), 0)
  end
end

return launcher

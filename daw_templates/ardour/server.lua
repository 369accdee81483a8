-- Asks the server and waits. Ardour's Lua has no sockets to read, so this goes through the mailbox.
local client = require("client")
local mailbox = require("mailbox")
local settings = require("settings")

local server = {}

local PATIENCE_SECONDS = 0.3 -- before a progress window is worth showing
local PULSE_SECONDS, SILENCE_SECONDS = 1, 5
local ABSENT = ("The Motifbridge server does not answer, so nothing was changed. Start it in a terminal:\n\n"
  .. "motifbridge serve --port %d\n\nTo have it start at login: motifbridge install autostart --port %d")
  :format(settings.port, settings.port)

local function now()
  return ARDOUR.LuaAPI.monotonic_time() / 1e6
end

-- Returns the outcome and the request's id, or nothing if the user cancels. Raises the server's error.
function server.ask(name, values, tracks)
  local prefix = ("ardour-%x-%x"):format(os.time(), math.tointeger(ARDOUR.LuaAPI.monotonic_time()))
  local connection = client.new(mailbox.open(settings.mailbox, prefix), prefix)
  local outcome, progress, cancelled
  local id = connection:request(name, values, tracks, function(result) outcome = result end)
  local started = now()
  local heard, pulsed = started, started
  while connection:poll() and not outcome and not cancelled and now() - heard < SILENCE_SECONDS do
    if now() - pulsed > PULSE_SECONDS then
      -- An empty /transport changes nothing, and is answered however busy the models are.
      pulsed = now()
      connection:request("transport", {}, nil, function() heard = now() end)
    end
    if now() - started > PATIENCE_SECONDS then
      progress = progress or LuaDialog.ProgressWindow("Motifbridge: " .. name, true)
      cancelled = progress:progress(-1, "Waiting for the server") -- below 0, the bar only pulses
    end
    ARDOUR.LuaAPI.usleep(5000)
  end
  if progress then progress:done() end
  if cancelled then
    connection:request("cancel", { request = id })
    return
  end
  connection:close(ABSENT)
  if outcome.error then error(outcome.error.message, 0) end
  return outcome, id
end

return server

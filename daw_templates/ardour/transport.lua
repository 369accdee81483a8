-- The hook's program: a function that Ardour calls ten times a second. Sending needs no mailbox, so it goes by UDP.
local settings = require("settings")
local timeline = require("timeline")

local address = ARDOUR.LuaOSC.Address("osc.udp://127.0.0.1:" .. settings.port)
local CALLS_BETWEEN_STOPPED_REPORTS = 10
local stopped_calls = 0

return function()
  if not Session then return end
  local rolling = Session:transport_rolling()
  stopped_calls = rolling and 0 or stopped_calls + 1
  if not rolling and stopped_calls % CALLS_BETWEEN_STOPPED_REPORTS ~= 1 then return end
  local ticks = Temporal.timepos_t(math.max(Session:transport_sample(), 0)):ticks()
  local bar = timeline.bar_at(ticks)
  address:send("/transport", "ssisfsfsssf", "ardour-transport",
    "playing", rolling and 1 or 0,
    "tempo", timeline.tempo(ticks),
    "beat", ticks / timeline.QUARTER,
    "meter", timeline.signature(bar),
    "bar_start", timeline.bar_start(bar) / timeline.QUARTER)
end

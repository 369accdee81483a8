-- Tells the server where REAPER is, so that what it plays keeps time.
local bars = require("bars")

local transport = {}
transport.__index = transport

local PLAYING_SECONDS, STOPPED_SECONDS = 0.1, 0.5

function transport.is_playing()
  return reaper.GetPlayStateEx(0) & 1 ~= 0
end

-- The next audio block, since that is where a note from the port would be played.
function transport.position()
  return bars.qn(transport.is_playing() and reaper.GetPlayPosition2Ex(0) or reaper.GetCursorPositionEx(0))
end

function transport.play_from(qn)
  reaper.SetEditCurPos(bars.seconds(qn), false, true)
  if not transport.is_playing() then reaper.OnPlayButton() end
end

function transport.new()
  return setmetatable({ due = 0 }, transport)
end

function transport:tick(connection, now)
  local playing = transport.is_playing()
  if now < self.due and playing == self.was_playing then return end
  self.due, self.was_playing = now + (playing and PLAYING_SECONDS or STOPPED_SECONDS), playing
  local beat = transport.position()
  connection:request("transport", {
    playing = playing,
    tempo = bars.tempo(beat) * reaper.Master_GetPlayRate(0),
    beat = beat,
    meter = bars.signature(beat),
    bar_start = (bars.around(beat)),
  })
end

return transport

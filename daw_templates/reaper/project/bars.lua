-- The project's bar lines and time selection. Positions are in quarter notes (QN) from the project's start.
local QUARTER = require("request").QUARTER

local bars = { SLACK = 1e-3 } -- positions pass through seconds, so none is exact

function bars.round(number)
  return math.floor(number + 0.5)
end

function bars.ticks(qn)
  return bars.round(qn * QUARTER)
end

function bars.qn(seconds)
  return reaper.TimeMap2_timeToQN(0, seconds)
end

function bars.seconds(qn)
  return reaper.TimeMap2_QNToTime(0, qn)
end

-- The start and finish of the bar that holds this position.
function bars.around(qn)
  return select(2, reaper.TimeMap_QNToMeasures(0, qn + bars.SLACK))
end

function bars.number(qn)
  return (reaper.TimeMap_QNToMeasures(0, qn + bars.SLACK))
end

function bars.tempo(qn)
  return (select(3, reaper.TimeMap_GetTimeSigAtTime(0, bars.seconds(qn + bars.SLACK))))
end

function bars.signature(qn)
  local start, finish = bars.around(qn)
  local beats, unit = reaper.TimeMap_GetTimeSigAtTime(0, bars.seconds((start + finish) / 2))
  if math.abs(4 * beats / unit - (finish - start)) > bars.SLACK then -- a marker cut the bar short
    beats, unit = math.max(bars.round(8 * (finish - start)), 1), 32
    while beats % 2 == 0 and unit > 4 do
      beats, unit = beats // 2, unit // 2
    end
  end
  return ("%d/%d"):format(beats, unit)
end

-- The bar lines from `origin` to the first at or after `finish`, and `more` beyond that.
function bars.lines(origin, finish, more)
  local lines = { origin }
  more = more or 0
  while lines[#lines] < finish - bars.SLACK or more > 0 do
    if lines[#lines] >= finish - bars.SLACK then more = more - 1 end
    lines[#lines + 1] = select(2, bars.around(lines[#lines]))
  end
  return lines
end

-- One signature a bar; the server repeats the last.
function bars.meter(lines)
  local signatures = {}
  for bar = 1, #lines - 1 do
    signatures[bar] = bars.signature(lines[bar])
  end
  while #signatures > 1 and signatures[#signatures] == signatures[#signatures - 1] do
    signatures[#signatures] = nil
  end
  return table.concat(signatures, " ")
end

function bars.time_selection()
  local start, finish = reaper.GetSet_LoopTimeRange2(0, false, false, 0, 0, false)
  if finish > start then return bars.qn(start), bars.qn(finish) end
end

function bars.select(start, finish)
  reaper.GetSet_LoopTimeRange2(0, true, false, bars.seconds(start), bars.seconds(finish), false)
end

return bars

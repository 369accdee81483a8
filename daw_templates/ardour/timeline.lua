-- Ardour's musical time. Positions are plain numbers: its ticks, 1920 to the quarter note, from the session's start.
local timeline = { QUARTER = 1920 }

-- A note or an edge this close to a bar line (a 32nd) belongs with it.
timeline.SLACK = timeline.QUARTER // 8

-- Beats has no numeric getter.
function timeline.ticks(beats)
  local quarters, ticks = beats:str():match("(%-?%d+):(%-?%d+)")
  return tonumber(quarters) * timeline.QUARTER + tonumber(ticks)
end

function timeline.beats(ticks)
  return Temporal.Beats(ticks // timeline.QUARTER, ticks % timeline.QUARTER)
end

function timeline.position(ticks)
  return Temporal.timepos_t.from_ticks(ticks)
end

function timeline.bar_at(ticks)
  return Temporal.TempoMap.read():bbt_at(timeline.position(math.max(ticks, 0))).bars
end

-- Ardour 8 asks for a bar by a type of its own.
function timeline.bar_start(bar)
  local bar_line = (Temporal.BBT_Argument or Temporal.BBT_TIME)(bar, 1, 0)
  return timeline.ticks(Temporal.TempoMap.read():quarters_at_bbt(bar_line))
end

-- Right on a marker, Ardour answers with what came before it. So this and tempo() ask a tick later.
function timeline.signature(bar)
  local meter = Temporal.TempoMap.read():meter_at(timeline.position(timeline.bar_start(bar) + 1))
  return ("%d/%d"):format(meter:divisions_per_bar(), meter:note_value())
end

-- One signature a bar, where the last goes on for ever.
function timeline.meter(first_bar, last_bar)
  local signatures = {}
  for bar = first_bar, last_bar do
    signatures[#signatures + 1] = timeline.signature(bar)
  end
  while signatures[#signatures] == signatures[#signatures - 1] do
    signatures[#signatures] = nil
  end
  return table.concat(signatures, " ")
end

function timeline.tempo(ticks)
  return Temporal.TempoMap.read():quarters_per_minute_at(timeline.position(ticks + 1))
end

return timeline

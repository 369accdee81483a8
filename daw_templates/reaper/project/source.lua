-- A take's MIDI source as raw events, in the source's own ticks (PPQ), and how a looped item repeats it.
local bars = require("bars")
local PEDAL = require("request").PEDAL

local source = {}

local EVENT = "i4Bs4" -- ticks since the last event, flags, message
local SELECTED, SUSTAIN = 1, 64

function source.ppq(take, qn)
  return bars.round(reaper.MIDI_GetPPQPosFromProjQN(take, qn))
end

-- The events, and apart from them the end marker, whose position is the source's length.
local function events_of(take)
  local _, buffer = reaper.MIDI_GetAllEvts(take, "")
  local events, position, ppq = {}, 1, 0
  while position <= #buffer do
    local offset, flags, message
    offset, flags, message, position = string.unpack(EVENT, buffer, position)
    ppq = ppq + offset
    events[#events + 1] = { ppq = ppq, flags = flags, message = message, order = #events + 1 }
  end
  return events, table.remove(events)
end

-- In order of position, and then of `order`.
local function store(take, events, marker)
  table.sort(events, function(a, b) return a.ppq < b.ppq or a.ppq == b.ppq and a.order < b.order end)
  events[#events + 1] = marker
  local packed, previous = {}, 0
  for index, event in ipairs(events) do
    packed[index], previous = string.pack(EVENT, event.ppq - previous, event.flags, event.message), event.ppq
  end
  reaper.MIDI_SetAllEvts(take, table.concat(packed))
  reaper.MIDI_Sort(take)
end

-- The channel of a sustain pedal's event, and whether it goes down.
local function pedal_of(event)
  local status, controller, value = event.message:byte(1, 3)
  if #event.message == 3 and status & 0xF0 == 0xB0 and controller == SUSTAIN then return status & 0x0F, value >= 64 end
end

function source.add_presses(take, notes)
  local press
  for _, event in ipairs((events_of(take))) do
    local channel, is_down = pedal_of(event)
    if is_down then
      press = press or { pitch = PEDAL, velocity = 127, channel = channel, on = event.ppq }
    elseif press and channel == press.channel then
      press.off, notes[#notes + 1] = event.ppq, press
      press = nil
    end
  end
  return notes
end

-- Takes out some presses of the pedal, and puts in others.
function source.repedal(take, removed, added)
  local events, marker = events_of(take)
  local kept = {}
  for _, event in ipairs(events) do
    local channel, is_down = pedal_of(event)
    local stays = true
    for _, press in ipairs(channel and removed or {}) do
      local edge = is_down and press.off or press.on -- where a neighbouring press may start or end
      stays = stays and (event.ppq < press.on or event.ppq > press.off or event.ppq == edge)
    end
    kept[#kept + 1] = stays and event or nil
  end
  for _, press in ipairs(added) do
    local head = string.char(0xB0 | press.channel, SUSTAIN)
    kept[#kept + 1] = { ppq = press.on, flags = 0, message = head .. "\127", order = math.huge }
    kept[#kept + 1] = { ppq = press.off, flags = 0, message = head .. "\0", order = 0 }
  end
  store(take, kept, marker)
end

-- Changes with any edit, but not with the selection.
function source.checksum(take)
  local sum = 0
  for _, event in ipairs((events_of(take))) do
    for _, number in ipairs({ event.ppq, event.flags & ~SELECTED, event.message:byte(1, 64) }) do
      sum = sum * 1000003 + number
    end
  end
  return ("%x"):format(sum)
end

-- Each time that the source plays between two project positions: { shift, first, last }. An event at `ppq` in the
-- source is heard at `ppq + shift`, if that is from `first` up to `last`.
function source.passes(take, start, finish)
  local first, last = source.ppq(take, start), source.ppq(take, finish)
  local length = select(2, events_of(take)).ppq
  local item = reaper.GetMediaItemTake_Item(take)
  if reaper.GetMediaItemInfo_Value(item, "B_LOOPSRC") == 0 or length <= 0 then
    return { { shift = 0, first = first, last = last } }
  end
  local passes = {}
  for shift = first // length * length, last - 1, length do
    passes[#passes + 1] = { shift = shift, first = math.max(first, shift), last = math.min(last, shift + length) }
  end
  return passes
end

-- Whether every position in the range has a place of its own in the source.
function source.holds(take, start, finish)
  return source.ppq(take, start) >= 0 and source.ppq(take, finish) <= select(2, events_of(take)).ppq
end

-- Calls `emit(ppq, event)` for one pass. Its notes end with it. Controllers from before it stay, to be chased.
local function play(events, pass, emit)
  local sounding = {}
  for _, event in ipairs(events) do
    local ppq, status, pitch, velocity = event.ppq + pass.shift, event.message:byte(1, 3)
    if #event.message == 3 and status & 0xE0 == 0x80 then
      local key = (status & 0x0F) << 7 | pitch
      if status & 0x10 ~= 0 and velocity > 0 then
        if ppq < pass.last then
          sounding[key] = sounding[key] or {}
          table.insert(sounding[key], event)
        end
      elseif sounding[key] and sounding[key][1] then
        local on = table.remove(sounding[key], 1)
        if ppq > pass.first then
          emit(math.max(on.ppq + pass.shift, pass.first), on)
          emit(math.min(ppq, pass.last), event)
        end
      end
    elseif ppq <= pass.last then
      emit(ppq, event)
    end
  end
end

-- Makes `target` hold, once through, all that `take` plays from `start` to `finish`, and then silence up to `ending`.
function source.lay_out(take, target, start, finish, ending)
  if source.ppq(target, start) < 0 then reaper.SetMediaItemTakeInfo_Value(target, "D_STARTOFFS", 0) end
  local events, marker = events_of(take)
  local laid = {}
  for number, pass in ipairs(source.passes(take, start, finish)) do
    play(events, pass, function(ppq, event)
      ppq = math.max(source.ppq(target, reaper.MIDI_GetProjQNFromPPQPos(take, ppq)), 0)
      local order = number * #events + event.order
      laid[#laid + 1] = { ppq = ppq, flags = event.flags, message = event.message, order = order }
    end)
  end
  marker.ppq = source.ppq(target, ending)
  store(target, laid, marker)
end

return source

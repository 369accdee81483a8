-- Makes a track listen to the server's MIDI port.
local editing = require("editing")

local routing = {}

local MIDI_INPUT, ALL_DEVICES = 4096, 63

local function plain(name)
  return (name:lower():gsub("%W", ""))
end

-- Device numbers differ between machines, and each system dresses a port's name in its own way.
local function device_of(ports)
  local first = plain(ports:match("^[^,]*"):gsub(" %d+$", ""))
  for device = 0, reaper.GetNumMIDIInputs() - 1 do
    local present, name = reaper.GetMIDIInputName(device, "")
    name = present and plain(name) or ""
    if (name:find(first, 1, true) or name:find("motifbridge")) and not name:find("out2") then return device end
  end
end

local function input_of(device)
  return MIDI_INPUT + 32 * device
end

-- A track that would sound what the server plays, if there is one. `ports` is from /status.
function routing.listener(ports)
  local device = device_of(ports) or ALL_DEVICES
  for index = 0, reaper.CountTracks(0) - 1 do
    local track = reaper.GetTrack(0, index)
    local input = reaper.GetMediaTrackInfo_Value(track, "I_RECINPUT")
    local is_wired = input == input_of(device) or input == input_of(ALL_DEVICES)
    if is_wired and reaper.GetMediaTrackInfo_Value(track, "I_RECARM") ~= 0 then
      if reaper.GetMediaTrackInfo_Value(track, "I_RECMON") ~= 0 then return track end
    end
  end
end

-- Wires `track`, or a new one with a plain synth. Returns the track, and whether the port itself was found.
function routing.wire(track, ports)
  local device = device_of(ports)
  return editing.undoable("wire track", function()
    if not track then
      track = editing.new_track("Motifbridge live")
      reaper.TrackFX_AddByName(track, "ReaSynth", false, -1)
    end
    reaper.SetMediaTrackInfo_Value(track, "I_RECINPUT", input_of(device or ALL_DEVICES))
    reaper.SetMediaTrackInfo_Value(track, "I_RECARM", 1)
    reaper.SetMediaTrackInfo_Value(track, "I_RECMON", 1)
    return track
  end),
    device ~= nil
end

return routing
